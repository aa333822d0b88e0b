"""Who may connect, and as what."""

import grp
import os
import signal
import stat
import unittest

import page
import tap
from rig import DaemonTest, Mirror, wait_for

SHARD, OBSERVER, ADMIN = "shard-secret-0123456789", "observer-secret-0123456789", "admin-secret-0123456789"
CONFIG = {
    "listen": ["unix:a3d.sock", "tcp:127.0.0.1:0"],
    "log_level": "debug",
    "tokens": [
        {"token": SHARD, "spaces": ["open"]},
        {"token": OBSERVER, "role": "observer", "spaces": "open"},
        {"token": ADMIN, "role": "admin"},
    ],
}
NOBODY = 65534


class Tokens(DaemonTest):
    def setUp(self):
        super().setUp()
        self.tcp = self.start(config=CONFIG).tcp

    def test_tcp_needs_the_whole_token_and_none_is_logged(self):
        self.assert_refused("denied", "needs a token", self.shard, self.tcp)
        for wrong in SHARD[:-1], SHARD + "x", SHARD.upper(), "x" * 300:
            peer = self.peer(self.tcp)
            self.assert_refused("denied", "token is wrong", peer.greet, "observer", token=wrong)
            self.assertEqual(peer.farewell().code, "denied")
        shard = self.shard(self.tcp, token=SHARD)
        block = shard.create(shard.block([0, 0, 0]))
        self.assertEqual(shard.ground().party.handle, block)
        self.assertNotIn("secret", self.daemon.log.lower())

    def test_a_token_grants_its_role_and_those_below(self):
        roles = ["observer", "shard", "admin"]
        for granted, token in enumerate([OBSERVER, SHARD, ADMIN]):
            for asked, role in enumerate(roles):
                greet = self.peer(self.tcp, Mirror).greet
                if asked <= granted:
                    greet(role, token=token, identity=1 + granted)
                else:
                    self.assert_refused(
                        "denied", f"only the role {roles[granted]}", greet, role, token=token, identity=9
                    )
        self.assert_refused("invalid", "role", self.peer(self.tcp).greet, "daemon", token=ADMIN)

    def test_a_token_enters_only_its_spaces(self):
        self.shard(space="closed"), self.shard(name="open")
        self.assert_refused(
            "denied", 'may not enter the space "closed"', self.shard, self.tcp, token=SHARD, space="closed"
        )
        for name in "closed", "open", "#1", "#2":
            self.assert_refused(
                "not_found", "no space", self.peer(self.tcp).greet, "observer", token=OBSERVER, space=name
            )
        shard = self.shard(self.tcp, token=SHARD, space="open")
        shard.create(shard.block([0, 0, 0]))
        self.assertTrue(self.peer(self.tcp).greet("observer", token=OBSERVER).ground().found)

    def test_only_a_shard_sends_batches(self):
        for role in "observer", "admin":
            peer = self.peer(self.tcp).greet(role, token=ADMIN)
            peer.send(peer.notice("batch", number=1))
            self.assertEqual(peer.farewell().code, "denied")

    def test_sighup_reloads_tokens_and_limits(self):
        kept, revoked = self.shard(self.tcp, token=ADMIN), self.shard(self.tcp, token=SHARD)
        shard = self.shard(space="open")
        narrowed = self.peer(self.tcp).greet("observer", token=OBSERVER, space="open")
        tokens = [{"token": "fresh-" + SHARD}, {"token": OBSERVER, "spaces": []}, {"token": ADMIN}]
        self.daemon.configure({**CONFIG, "tokens": tokens, "max_bodies": 1, "rate": 30})
        self.daemon.process.send_signal(signal.SIGHUP)
        self.assertEqual((revoked.farewell().code, narrowed.farewell().code), ("denied", "denied"))
        kept.call("ping")
        self.assertEqual(self.shard(self.tcp, token="fresh-" + SHARD).welcome.settings.rate, 60)
        shard.create(shard.block([0, 0, 0]), shard.block([2, 0, 0]))
        self.assertEqual(len(shard.bodies), 1)
        self.assertIn("the new value of rate needs a restart", self.daemon.log)
        self.assertNotIn("listen needs a restart", self.daemon.log)

    def test_sighup_says_that_any_change_to_listen_needs_a_restart(self):
        local, remote = CONFIG["listen"]
        changes = [[local], ["unix:other.sock", remote], [local, remote, "unix:other.sock"]]
        for option in {"mode": "0666"}, {"role": "observer"}, {"group": grp.getgrgid(os.getgid()).gr_name}:
            changes.append([{"address": local, **option}, remote])
        for count, listen in enumerate(changes, 1):
            self.daemon.configure({**CONFIG, "listen": listen})
            self.peer().greet("admin").call("reload", wait=True)
            self.assertEqual(self.daemon.log.count("the new value of listen needs a restart"), count, listen)

    def test_a_bad_file_at_sighup_leaves_the_old_settings(self):
        self.daemon.configure({"tokens": [{"token": "fresh-" + SHARD}], "max_bodies": "many"})
        self.daemon.process.send_signal(signal.SIGHUP)
        self.daemon.await_log("keeping the old settings")
        self.assertIn('max_bodies: "many" is not a number', self.daemon.log)
        self.shard(self.tcp, token=SHARD)
        self.assert_refused("denied", "wrong", self.shard, self.tcp, token="fresh-" + SHARD)


class Strangers(DaemonTest):
    def test_get_a_few_seconds(self):
        self.start("--greeting-timeout", 0.5)
        peer = self.peer()
        peer.send(b"\x94\x00")
        self.assertIn("no `hello` came within 0.5 s", peer.farewell().reason)

    def test_get_a_few_bytes_and_one_question(self):
        self.start()
        peer = self.peer()
        peer.send(b"\x94\x00\x01\xa5hello\x91\xc5\x10\x00")
        self.assertIn("4096 bytes", peer.farewell().reason)
        for message in [0, 1, "ping", []], [2, "unknown", []]:
            peer = self.peer()
            peer.send(message)
            self.assertIn("must be the request `hello`", peer.farewell().reason)

    def test_cannot_crowd_out_a_server(self):
        self.start("--greeting-timeout", 1000)
        crowd = [self.peer() for _ in range(260)]
        self.assertIn("have not greeted", crowd[0].farewell().reason)
        self.shard()

    def test_another_version_is_told_what_to_do(self):
        self.start()
        self.assert_refused(
            "version", "install the same release", self.peer().greet, "shard", version=page.VERSION + 1
        )
        self.daemon.await_log("install the same release")

    def test_a_bad_hello_names_the_cause(self):
        self.start()
        self.assert_refused("invalid", "identity", self.peer().greet, "shard")
        self.assert_refused("invalid", "64 bytes", self.shard, name="n" * 65)
        self.assert_refused("invalid", "already greeted", self.shard(space="s" * 64).join)


class UnixSockets(DaemonTest):
    def as_nobody(self, group=NOBODY):
        if os.geteuid() != 0:
            raise unittest.SkipTest("only root can connect as another user")
        self.folder.chmod(0o755)
        os.setegid(group)
        os.seteuid(NOBODY)
        try:
            return self.peer()
        finally:
            os.seteuid(0)
            os.setegid(0)

    def test_are_closed_to_other_users_whatever_the_umask(self):
        self.start(umask=0)
        self.assertEqual(stat.S_IMODE(os.stat(self.daemon.socket).st_mode), 0o600)
        self.peer().greet("admin")
        self.assertRaises(PermissionError, self.as_nobody)

    def test_a_group_gets_the_listeners_role_and_a_token_can_give_more(self):
        group = 4242 if os.geteuid() == 0 else os.getegid()
        self.start(
            config={
                "listen": {
                    "address": "unix:a3d.sock",
                    "mode": "0660",
                    "group": str(group),
                    "role": "observer",
                },
                "tokens": {"token": ADMIN, "role": "admin"},
            }
        )
        self.assertEqual(os.stat(self.daemon.socket).st_gid, group)
        self.as_nobody(group).greet("observer")
        self.assert_refused(
            "denied", "the socket grants only the role observer", self.as_nobody(group).greet, "admin"
        )
        self.as_nobody(group).greet("admin", token=ADMIN)

    def test_closed_connections_leave_no_descriptor(self):
        self.start()
        self.peer().greet("observer").call("ping")

        def count():
            return len(os.listdir(f"/proc/{self.daemon.process.pid}/fd"))

        before = count()
        for index in range(20):
            peer = self.peer()
            peer.send(b"\xc1")
            if index % 2:
                peer.close()
        self.daemon.await_log("not MessagePack", 20)
        wait_for(lambda: count() == before)


tap.main()
