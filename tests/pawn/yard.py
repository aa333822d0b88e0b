"""The yard example at work, before and after its daemon is killed."""


def run(lab):
    daemon = lab.daemon()
    server = lab.server(config={"a3d": {"daemon": daemon.address}}).start()
    server.wait_for("the round is over")
    daemon.kill()
    server.wait_for("connection lost")
    daemon.start()
    server.finish()
