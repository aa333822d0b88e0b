"""The daemon is killed in the middle of the chase."""


def run(lab):
    daemon = lab.daemon()
    server = lab.server(config={"3dandreas": {"daemon": daemon.address},
                                "test": {"expected_errors": ["lost the daemon",
                                                             "cannot use the daemon"]}}).start()
    server.wait_for("halfway")
    daemon.kill()
    daemon.start()
    server.finish()
