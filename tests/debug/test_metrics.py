"""The Prometheus listener."""

import http.client
import re
import socket

import tap
from tool import INVISIBLE, NASTY, PATIENCE, ToolTest

WIDE, NARROW = "wide-" + "w" * 16, "narrow-" + "n" * 16
CONFIG = {
    "tokens": [{"token": WIDE, "role": "observer"}, {"token": NARROW, "role": "observer", "spaces": ["yard"]}]
}
LINE = re.compile(r'([a-z0-9_]+)(?:\{((?:\w+="(?:[^"\\\n]|\\["\\n])*",?)*)\})? (\S+)')


class Metrics(ToolTest):
    def serve(self):
        self.start("--metrics", "tcp:127.0.0.1:0", config=CONFIG)
        self.port = int(re.search(r"metrics on 127.0.0.1, port (\d+)", self.daemon.log)[1])

    def get(self, token, path="/metrics"):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE)
        self.addCleanup(connection.close)
        connection.request("GET", path, headers={"Authorization": f"Bearer {token}"} if token else {})
        response = connection.getresponse()
        return response.status, response.read().decode()

    def scrape(self, token):
        """The samples by name and labels, having checked every line against the format."""
        status, text = self.get(token)
        self.assertEqual(status, 200)
        samples, family = {}, None
        for line in text.splitlines():
            if line.startswith("# TYPE"):
                family = line.split()[2]
            elif not line.startswith("# HELP"):
                name, labels, value = LINE.fullmatch(line).groups()
                self.assertEqual(name, family)
                self.assertNotIn((name, labels), samples)
                samples[name, labels] = float(value)
        return samples

    def test_figures_names_and_the_spaces_of_a_token(self):
        self.serve()
        north = self.shard(name="north", space="yard", identity=0xAB)
        north.create(north.block([0, 0, 0]), north.block([0, 0, 5]), north.player([9, 9, 9]))
        self.shard(name=NASTY), self.shard(name=NASTY)
        samples = self.scrape(WIDE)
        self.assertEqual(samples["a3d_space_bodies", 'space="yard",space_id="1"'], 3)
        self.assertEqual(
            samples["a3d_shard_entities", 'shard="north",identity="000000ab",space="yard",space_id="1"'], 1
        )
        self.assertEqual(samples["a3d_connections", None], 3)
        yard = 'space="yard",space_id="1"'
        self.assertEqual(samples["a3d_space_memory_limit_bytes", yard], 2048 << 20)
        self.assertTrue(0 < samples["a3d_space_memory_bytes", yard] < 1 << 20)
        self.assertIn(("a3d_space_step_age_seconds", yard), samples)
        self.assertEqual(
            len([labels for name, labels in samples if name == "a3d_space_bodies" and "pwned" in labels]), 2
        )
        self.assertNotRegex("".join(labels or "" for _, labels in samples), INVISIBLE)
        self.assertFalse(any("pwned" in (labels or "") for _, labels in self.scrape(NARROW)))

    def test_refusals_leave_it_serving(self):
        self.serve()
        self.assertEqual([self.get(token)[0] for token in (None, WIDE[:-1], WIDE + "w")], [401] * 3)
        self.assertEqual(self.get(WIDE, "/")[0], 404)
        for request in (
            b"\x00\xff nonsense\r\n\r\n",
            b"GET /" + b"a" * 2000 + b" HTTP/1.1\r\n\r\n",
            b"POST /metrics HTTP/1.1\r\nContent-Length: 99999999\r\n\r\nbody",
        ):
            with socket.create_connection(("127.0.0.1", self.port), PATIENCE) as peer:
                peer.sendall(request)
                self.assertIn(b" 400 ", peer.recv(4096))
        silent = [socket.create_connection(("127.0.0.1", self.port), PATIENCE) for _ in range(70)]
        self.assertEqual(self.scrape(WIDE)["a3d_denials_total", None], 3)
        self.daemon.stop()
        for peer in silent:
            peer.close()

    def test_it_is_off_by_default_and_needs_a_token(self):
        status, log = self.run_to_end("--metrics", "tcp:127.0.0.1:0")
        self.assertNotEqual(status, 0)
        self.assertIn("token", log)
        self.assertNotIn("metrics", self.start(config=CONFIG).log)


if __name__ == "__main__":
    tap.main()
