"""1,500 bodies in six places, beside the streamer, through a disconnect, a restart and a kill -9."""


def run(lab):
    daemon = lab.daemon()
    server = lab.server(config={"3dandreas": {"daemon": daemon.address}}).start()
    server.wait_for("kill the daemon", seconds=120)
    daemon.kill()
    server.wait_for("start the daemon")
    daemon.start()
    server.finish(seconds=120)
