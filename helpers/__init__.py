"""The code that the lessons share. Import the module you need: `from helpers import kmeans`."""
