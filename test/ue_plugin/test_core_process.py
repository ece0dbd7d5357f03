"""Finding Node, and the life of the core."""

import os
import shutil
import subprocess
import sys
import unittest
from pathlib import Path
from unittest import mock

import stage
from stage import editor, kill_core
from support import EditorTest, gap, library

from takeforge import plugin
from takeforge.core import client, node, process


class Life(EditorTest):
    def test_is_reused_and_restarted_and_ends_with_the_editor(self):
        library.sync_ik_bones(self.walk())
        first = client.running()
        library.sync_ik_bones(self.walk())
        self.assertIs(client.running(), first)
        kill_core()
        self.assertEqual(library.sync_ik_bones(self.walk()), (True, ""))
        second = client.running()
        stage.close_editor()
        self.assertEqual(second._process.returncode, 0)

    def test_cannot_outlive_an_editor_that_crashes(self):
        # The core is given this pipe, so it is closed only when the core has gone too.
        script = (
            "import os, subprocess, support\n"
            "class Sharing(subprocess.Popen):\n"
            "    def __init__(self, *a, **k): super().__init__(*a, **{**k, 'stderr': 1})\n"
            "subprocess.Popen = Sharing\n"
            "from takeforge.core import client, node\n"
            "node._read_version = lambda _: '20.0.0'\n"
            "print(client.running().is_running(), flush=True); os._exit(3)"
        )
        crashed = subprocess.run(
            [sys.executable, "-B", "-c", script], cwd=stage.HERE, capture_output=True, timeout=60
        )
        self.assertEqual((crashed.returncode, crashed.stdout.strip()), (3, b"True"))

    def test_a_core_that_dies_during_a_request_is_replaced(self):
        core = client.running()
        post = core.post
        walk = self.walk()

        def dying(route, request):
            if route == "/v1/verify":
                kill_core()
            return post(route, request)

        with mock.patch.object(core, "post", dying):
            self.assertEqual(library.sync_ik_bones(walk), (True, ""))
        self.assertLess(gap(walk), 0.001)

    def test_a_core_that_cannot_come_back_leaves_the_take_untouched(self):
        def lose_core(*_):
            editor.hooks.clear()
            kill_core()
            os.environ["TAKEFORGE_NODE"] = str(self.project / "gone")

        walk = self.walk()
        before = dict(walk._tracks)
        editor.hooks["set_bone_track_keys"] = lose_core
        with mock.patch.dict(os.environ):
            self.assertRegex(library.sync_ik_bones(walk)[1], "old tracks were restored")
        self.assert_tracks(walk, before)

    def test_ignores_the_systems_proxy(self):
        client.stop()
        # A proxy that is not a URL fails any client that heeds it.
        with mock.patch.dict(
            os.environ, {"http_proxy": "http://[", "HTTP_PROXY": "http://[", "no_proxy": ""}
        ):
            self.assertEqual(library.sync_ik_bones(self.walk()), (True, ""))


class Failures(EditorTest):
    def assert_reason(self, pattern):
        client.stop()
        ok, error = library.sync_ik_bones(self.walk())
        self.assertFalse(ok)
        self.assertRegex(error, pattern)

    def with_core(self, source):
        (self.project / "core.cjs").write_text(source)
        return mock.patch.object(plugin, "core_script", lambda: self.project / "core.cjs")

    def test_no_node(self):
        with (
            mock.patch.dict(os.environ, TAKEFORGE_NODE=""),
            mock.patch.object(node, "candidates", lambda *_: []),
        ):
            self.assert_reason("Node.js was not found. Install Node.js 20 or later")

    def test_a_wrong_takeforge_node(self):
        with mock.patch.dict(os.environ, TAKEFORGE_NODE=sys.executable):
            self.assert_reason("TAKEFORGE_NODE is set, but .* does not run as Node.js")

    def test_an_old_node(self):
        with mock.patch.object(node, "_read_version", lambda _: "18.19.0"):
            self.assert_reason("18.19.0, which is too old. Install Node.js 20")

    def test_a_core_that_crashes(self):
        with self.with_core("throw new Error('cut' + ' short')"):
            self.assert_reason("did not start: Error: cut short")

    def test_a_core_that_hangs(self):
        with self.with_core("process.stdin.resume()"), mock.patch.object(process, "START_SECONDS", 0.2):
            self.assert_reason("did not start")

    def test_a_core_that_stops_answering(self):
        greeting = f"{{port: server.address().port, token: '', version: '{plugin.version()}'}}"
        source = f"""
            const server = require('net').createServer();
            server.listen(0, '127.0.0.1', () => console.log(JSON.stringify({greeting})));
            process.stdin.resume().on('end', process.exit);
        """
        with self.with_core(source), mock.patch.object(process, "REPLY_SECONDS", 0.2):
            self.assert_reason("stopped answering")
        self.assertEqual(library.sync_ik_bones(self.walk()), (True, ""))

    def test_a_core_of_another_version(self):
        with mock.patch.object(plugin, "version", lambda: "9.9.9"):
            self.assert_reason("plugin is version 9.9.9, but its core is")


class FindingNode(EditorTest):
    def found(self, platform, environment, programs):
        for program in programs:
            (self.project / program).parent.mkdir(parents=True, exist_ok=True)
            (self.project / program).touch()
        environment = {name: str(self.project / folder) for name, folder in environment.items()}
        with mock.patch.object(plugin, "FOLDER", self.project / "Plugin"):
            found = node.candidates(environment, platform, self.project)
            return [path.relative_to(self.project).as_posix() for path in found]

    def test_on_a_mac_with_a_bare_path(self):
        programs = [
            "Plugin/ThirdParty/node/Mac/bin/node",
            "me/.nvm/versions/node/v22.1.0/bin/node",
            "me/.nvm/versions/node/v9.11.2/bin/node",
            "me/.volta/bin/node",
            "opt/homebrew/bin/node",
        ]
        self.assertEqual(self.found("darwin", {"HOME": "me"}, programs), programs)

    def test_on_windows(self):
        programs = [
            "Plugin/ThirdParty/node/Win64/node.exe",
            "Tools/node.exe",
            "Program Files/nodejs/node.exe",
            "Roaming/nvm/v20.11.0/node.exe",
        ]
        environment = {"PATH": "Tools", "ProgramFiles": "Program Files", "APPDATA": "Roaming"}
        self.assertEqual(self.found("win32", environment, programs), programs)

    @unittest.skipIf(sys.platform == "win32", "the stand-in for an old Node is a shell script")
    def test_passes_over_an_old_one(self):
        old, real = self.project / "node", Path(os.environ.get("TAKEFORGE_NODE") or shutil.which("node"))
        old.write_text("#!/bin/sh\necho v16.20.0\n")
        old.chmod(0o755)
        with mock.patch.dict(os.environ, TAKEFORGE_NODE="", PATH=f"{self.project}:{real.parent}"):
            self.assertEqual(node.find()[0], real)
