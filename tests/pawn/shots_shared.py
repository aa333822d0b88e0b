"""Shots at the past of another server's car, through a gmx and a kill -9 of the daemon."""


def run(lab):
    daemon = lab.daemon()
    driver, shooter = (
        lab.server(config={"a3d": {"daemon": daemon.address, "space": "range", "name": name, "history": 5000},
                           "test": {"expected_errors": ["lost the daemon"]}},
                   defines={"SHOOTS": int(name == "shooter")})
        for name in ("driver", "shooter"))
    driver.start().wait_for("driving")
    shooter.start().wait_for("kill the daemon")
    daemon.kill()
    shooter.wait_for("start the daemon")
    daemon.start()
    shooter.finish()
