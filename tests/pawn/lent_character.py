"""The daemon is killed, and then the server whose NPC is followed."""


def run(lab):
    daemon = lab.daemon(config={"grace": 2, "rebuild_wait": 2})
    owner, sender = (
        lab.server(config={"a3d": {"daemon": daemon.address, "space": "yard", "name": name},
                           "test": {"expected_errors": ["lost the daemon", "cannot use the daemon"]}},
                   defines={"OWNER": int(name == "owner")}).start()
        for name in ("owner", "sender"))
    owner.wait_for("arrival 1")
    daemon.kill()
    daemon.start()
    owner.wait_for("arrival 2")
    sender.kill()
    owner.finish()
