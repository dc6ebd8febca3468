"""Lesson 11 on two executors in processes of their own, as on a cluster, but all on loopback."""

from pathlib import Path

import nbformat

from execute import execute

LESSON = Path(__file__).resolve().parents[2] / "notebooks" / "11_scaling_out.ipynb"
PROBE = """
import ipaddress, psutil

executors = spark._jsc.sc().statusStore().executorList(True)
executors = [executors.apply(n) for n in range(executors.size())]
assert sum(e.id() != "driver" and e.completedTasks() > 0 for e in executors) == 2

sockets = [s for child in psutil.Process().children(True) for s in child.net_connections()]
hosts = {s.laddr.ip.removeprefix("::ffff:") for s in sockets if s.status == "LISTEN"}
assert hosts and all(ipaddress.ip_address(host).is_loopback for host in hosts), hosts
"""


def printed(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return [output.get("text") or output.data["text/plain"] for output in outputs]


def test_two_executors_share_the_work_and_give_the_stored_outputs(tmp_path, monkeypatch):
    monkeypatch.setenv("SPARK_MASTER", "local-cluster[2,1,1024]")
    notebook = nbformat.read(LESSON, as_version=4)
    tags = [cell.metadata.get("tags") for cell in notebook.cells]
    notebook.cells.insert(tags.index(["stop"]), nbformat.v4.new_code_cell(PROBE))
    nbformat.write(notebook, tmp_path / LESSON.name)
    assert printed(execute(tmp_path / LESSON.name)) == printed(notebook)
