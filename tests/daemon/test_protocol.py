"""docs/developing/protocol.md is true and complete, and bad input costs only its sender."""

import math
import re
import shutil
import subprocess
import sys

import msgpack
import page
import tap
from rig import BUILT, PATIENCE, DaemonTest, Shard, handle_of, set_number, set_vector


class Page(DaemonTest):
    def test_is_in_step_with_the_table(self):
        copy = shutil.copy(page.PATH, self.folder)
        subprocess.run([BUILT / "protocol_page", copy], check=True)
        with open(copy, encoding="utf-8") as fresh:
            self.assertTrue(
                fresh.read() == page.TEXT, "the page is stale; run ./dev build asan protocol-page"
            )

    def test_its_example_runs(self):
        self.start()
        example = re.search(r"```python\n(.*?)```", page.TEXT, re.S)[1]
        output = subprocess.check_output(
            [sys.executable, "-c", example], cwd=self.folder, text=True, timeout=PATIENCE
        )
        self.assertEqual(output, "at rest at z = 0.5\n")

    def test_its_defaults_are_the_daemons(self):
        self.start()
        shard = self.shard(epoch=1)
        creation = shard.creation("moving", "box", [1, 2, 3], [0, 0, 0])
        shard.write(creation, rebuilding=True)
        for record, actual in ("body", shard.bodies[handle_of(creation)]), (
            "physics_settings",
            shard.welcome.settings,
        ):
            defaults = {
                field.name: field.default for field in page.RECORDS[record] if field.default is not None
            }
            self.assertGreater(len(defaults), 5)
            self.assertEqual({name: getattr(actual, name) for name in defaults}, defaults)

    def test_rows_go_both_ways(self):
        self.start()
        shard = self.shard()
        block = shard.create(shard.block([5, 0, 2], id=-7))
        rows = shard.call("rays", segments=[{"from": [x, 0, 9], "to": [x, 0, 0]} for x in (0, 5)]).rows
        self.assertFalse(rows[0].found)
        self.assertEqual(
            (rows[1].found, rows[1].type, rows[1].handle, rows[1].id), (True, "static", block, -7)
        )
        self.assert_near(rows[1].point, [5, 0, 2.5], 1e-5)

    def test_every_request_has_a_handler_and_a_role(self):
        self.start()
        self.shard()
        observer = self.peer().greet("observer")
        for name, method in page.METHODS.items():
            if method.result and name != "hello":
                request = observer.request(name)
                observer.take_frame = lambda frame: None
                observer.send(request)
                failure = observer.until(lambda: observer.responses.get(request[1]))[0]
                code = failure and page.decode("failure", failure).code
                self.assertNotEqual(code, "unknown_method", name)
                self.assertEqual(code == "denied", method.role != "observer", name)

    def test_a_later_release_can_talk(self):
        self.start()
        shard = self.peer(kind=Shard)
        hello = shard.request("hello", version=page.VERSION, role="shard", identity=shard.identity)
        hello[3] += ["new", {"also": [1.5]}]
        shard.send(hello, [2, "new_notice", [1]], [0, 77, "new_request", []])
        shard.response(hello)
        self.assert_refused("unknown_method", "no such method", shard.response, [0, 77, "ping"])
        block = shard.block([0, 0, 0])
        shard.write([999, "new command"], page.encode("command", block) + ["new field"])
        self.assertEqual(list(shard.bodies), [handle_of(block)])
        self.assertEqual(len(shard.refusals), 1)


class BadInput(DaemonTest):
    def test_a_malformed_message_ends_that_connection_alone(self):
        self.start()
        bystander = self.shard()
        block = bystander.create(bystander.block([0, 0, 0]))
        size, depth = page.LIMITS["Bytes in a message"], page.LIMITS["Depth of nesting"]
        cases = [
            (b"\xc1", "not MessagePack"),
            (b"GET / HTTP/1.1\r\n\r\n", "not a MessagePack-RPC"),
            (b"\xdd\xff\xff\xff\xff", "values"),
            (b"\xdf\xff\xff\xff\xff", "values"),
            (b"\xc6" + (size + 1).to_bytes(4, "big"), str(size)),
            (b"\x91" * (depth + 1) + b"\x00", "nested"),
            ([3, 1, "ping", []], "not a MessagePack-RPC"),
            ([0, -1, "ping", []], "id"),
            ([0, 1, 7, []], "method"),
            ([1, 1, None, []], "response"),
            ([2, "ping", []], "is a request"),
            ([0, 1, "batch", []], "is a notification"),
            ([0, 1, "ray", ["here"]], "from"),
            ([2, "batch", [1, [[0, "handle"]]]], "handle"),
            ([2, "batch", [1, [[1, 1]] * 4097]], "limit"),
            ([2, "batch", [1, [], 0, False, b"\x07\x00abc"]], "rows"),
        ]
        peak = self.daemon.status("VmPeak")
        for message, words in cases:
            with self.subTest(words):
                shard = self.shard()
                shard.send(message)
                goodbye = shard.farewell()
                self.assertEqual(goodbye.code, "malformed")
                self.assertIn(words, goodbye.reason)
        self.assertLess(self.daemon.status("VmPeak") - peak, 1 << 20, "kB")
        self.assertEqual(bystander.ground().party.handle, block)

    def test_a_message_just_within_the_limit_is_taken(self):
        self.start()
        peer = self.peer().greet("observer")
        request = [0, 1, "ping", [bytes(1 << 16)]]
        request[3] = [bytes(page.LIMITS["Bytes in a message"] - len(msgpack.packb(request)) + (1 << 16))]
        self.assertEqual(len(msgpack.packb(request)), page.LIMITS["Bytes in a message"])
        peer.send(request)
        peer.response(request)

    def test_a_number_that_is_not_finite_changes_nothing(self):
        self.start()
        shard = self.shard()
        block = shard.create(shard.block([1, 2, 3]))
        bad = shard.ball([0, math.inf, 0])
        shard.write(set_vector(block, "position", [math.nan, 0, 0]), bad, set_number(block, "friction", 0.25))
        self.assertEqual([refusal.code for refusal in shard.refusals], ["invalid"] * 2)
        self.assertIn("not finite", shard.refusals[0].reason)
        self.assertEqual((shard.bodies[block].position, shard.bodies[block].friction), ([1, 2, 3], 0.25))
        self.assertEqual(shard.destroyed, [handle_of(bad)])
        self.assert_refused("invalid", "not finite", shard.ground, math.nan)
        self.assertTrue(shard.ground(1, 2).found)

    def test_messages_may_be_split_at_any_byte(self):
        self.start()
        shard = self.peer(kind=Shard)
        other = self.peer().greet("observer")
        block = shard.block([0, 0, 4])
        hello = shard.request("hello", version=page.VERSION, role="shard", identity=shard.identity)
        ray = shard.request("ray", **{"from": [0, 0, 9], "to": [0, 0, 0]})
        for byte in b"".join(map(msgpack.packb, [hello, shard.batch(block), ray])):
            shard.send(bytes([byte]))
            other.call("ping")
        self.assert_near(shard.response(ray).point, [0, 0, 4.5], 1e-6)

    def test_a_gap_in_the_batches_ends_the_connection_and_a_repeat_is_skipped(self):
        self.start()
        shard = self.shard()
        block = shard.create(shard.block([0, 0, 0]))
        shard.write(("destroy", {"handle": block}), number=1)
        self.assertIn(block, shard.bodies)
        shard.send(shard.batch(number=3))
        self.assertIn("batch 3 came after batch 1", shard.farewell().reason)

    def test_names_stay_text_in_the_log(self):
        self.start()
        self.shard(name="a\nerror: b\x1b[2J%s%n")
        self.daemon.await_log("a\\x0aerror: b\\x1b[2J%s%n")


tap.main()
