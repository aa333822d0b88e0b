"""The daemon of a server with a map is killed, and killed again during the rebuild."""

from lab import SOURCE


def run(lab):
    daemon = lab.daemon("--database", str(SOURCE / "tests/map/samples/version1.a3dmap"))
    server = lab.server(config={"3dandreas": {"daemon": daemon.address},
                                "test": {"expected_errors": ["lost the daemon",
                                                             "cannot use the daemon"]}}).start()
    server.wait_for("the crate rests")
    daemon.kill()
    server.wait_for("connection lost")
    daemon.start()
    server.wait_for("connected to", 2)
    daemon.kill()
    daemon.start()
    server.finish()
