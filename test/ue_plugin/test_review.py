"""Review > Open Review, with the test in the page's place."""

import http.client
import json
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import stage
from stage import MAIN, click, editor
from support import EditorTest, gap, key, library

from takeforge.core import client
from takeforge.ui import review

WALK = "/Game/Takes/Walk"
SYNC = {"tool": "sync-ik", "options": {}}


class Review(EditorTest):
    def open(self):
        click(MAIN, "Review > Open Review", ["/Game/Takes"])
        self.addCleanup(review._current.close)

    def request(self, route, body=None):
        """The first line of the reply."""
        connection = http.client.HTTPConnection(urlsplit(editor.urls[-1]).netloc, timeout=60)
        self.addCleanup(connection.close)
        headers = {
            "Authorization": f"Bearer {client.running()._greeting['token']}",
            "Content-Type": "application/json",
        }
        path = f"/review/api/{review._current._route.rpartition('/')[2]}/{route}"
        connection.request(
            "GET" if body is None else "POST", path, None if body is None else json.dumps(body), headers
        )
        return json.loads(connection.getresponse().readline() or "{}")

    def sources(self):
        return {source["id"]: source for source in self.request("listing")["sources"]}

    def apply(self, repair, before_ticking=lambda: None, is_modal=False):
        order = {
            "source": WALK,
            "fingerprint": self.sources()[WALK]["fingerprint"],
            "takes": [""],
            **repair,
        }
        with ThreadPoolExecutor() as pool:
            reply = pool.submit(self.request, "apply", order)
            before_ticking()
            while not reply.done():
                editor.tick(is_modal=is_modal)
                time.sleep(0.01)
        return reply.result()

    def test_lists_the_takes_and_why_one_cannot_be_read(self):
        self.walk()
        self.walk("/Game/Takes/Lean")._is_corrupt = True
        self.open()
        self.assertEqual(self.sources()[WALK]["takes"][0]["name"], "Walk")
        self.assertIn("not be loaded", self.sources()["/Game/Takes/Lean"]["failure"]["message"])

    def test_leaves_out_what_the_project_file_excludes(self):
        self.write_project_file(exclude="/Game/Takes/Old")
        self.walk(), self.walk("/Game/Takes/Old")
        self.open()
        self.assertEqual(list(self.sources()), [WALK])

    def test_apply_is_one_undo_step_and_the_page_sees_the_result(self):
        walk = self.walk()
        before = dict(walk._tracks)
        self.open()
        fingerprint = self.sources()[WALK]["fingerprint"]
        self.assertNotIn("error", self.apply(SYNC))
        self.assertLess(gap(walk), 0.001)
        self.assertNotEqual(self.sources()[WALK]["fingerprint"], fingerprint)
        self.assertEqual([label for label, _ in editor.undo_stack], ["Sync IK Bones"])
        editor.undo()
        self.assert_tracks(walk, before)

    def test_foot_lock_makes_a_copy(self):
        self.sliding_walk()
        self.open()
        self.assertNotIn("error", self.apply({"tool": "foot-lock", "options": {}}))
        self.assertEqual(editor.dirty, {f"{WALK}_FootLock"})
        self.assertIn(f"{WALK}_FootLock", self.sources())

    def test_an_order_with_a_new_length_makes_a_new_asset_with_its_events(self):
        walk = self.walk(rate=60, key_count=31)
        stage.add_marker(walk, "L", 0.25)
        stage.add_notify(walk, "Sound", 0.2)
        self.open()
        self.assertNotIn("error", self.apply({"tool": "trim", "options": {"frames": "6-23"}}))
        made = editor.assets[f"{WALK}_Trim"]
        self.assertEqual((made._target_rate, made._key_count, editor.dirty), (60, 18, {made._package}))
        self.assertEqual(stage.notifies_in(made), [("Sound", 0.1, 0)])
        self.assertAlmostEqual(made._markers[0][1], 0.15)

    def test_an_order_at_a_rate_that_the_project_forbids_is_refused(self):
        self.walk()
        editor.supported_rates = {30}
        self.open()
        reply = self.apply({"tool": "resample", "options": {"fps": 24}})
        self.assertIn("would not give a new take 24", reply["error"]["message"])
        self.assertEqual(editor.dirty, set())

    def test_the_page_sees_an_undo_when_it_asks_again(self):
        self.walk()
        self.open()
        self.apply(SYNC)
        applied = self.sources()[WALK]["fingerprint"]
        editor.undo()
        self.request("refresh", {})
        editor.tick()
        self.assertNotEqual(self.sources()[WALK]["fingerprint"], applied)

    def test_a_stale_order_is_refused_and_the_next_one_works(self):
        walk = self.walk()
        self.open()
        walk._tracks["pelvis"] = [key(z=70)] * 9
        self.assertIn("changed in the editor", self.apply(SYNC)["error"]["message"])
        self.assertEqual(editor.dirty, set())
        self.assertNotIn("error", self.apply(SYNC))
        self.assertLess(gap(walk), 0.001)

    def test_a_locked_take_is_refused(self):
        self.walk()
        editor.depot = {WALK: {"locked_by": "build@farm"}}
        self.open()
        self.assertIn("build@farm", self.apply(SYNC)["error"]["message"])

    def test_nothing_is_applied_under_a_modal_dialog_or_during_play(self):
        walk = self.walk()
        self.open()
        self.assertIn("A dialog is open", self.apply(SYNC, is_modal=True)["error"]["message"])
        editor.is_playing = True
        self.assertIn("The game is playing", self.apply(SYNC)["error"]["message"])
        self.assertEqual(editor.dirty, set())
        editor.is_playing = False
        self.assertNotIn("error", self.apply(SYNC))
        self.assertLess(gap(walk), 0.001)

    def test_an_order_stays_out_of_another_runs_undo_step(self):
        self.walk()
        self.walk("/Game/Other/Run")
        self.open()
        editor.hooks["enter_progress_frame"] = lambda *_: time.sleep(0.2)
        self.apply(SYNC, lambda: library.sync_ik_bones_in_folder("/Game/Other"))
        self.assertEqual(
            [[take.get_name() for take in takes] for _, takes in editor.undo_stack], [["Run"], ["Walk"]]
        )

    def test_polls_for_one_review_and_stops_when_it_ends(self):
        self.walk()
        self.open()
        self.open()
        self.assertEqual(len(editor.tickers), 1)
        client.stop()
        editor.tick()
        self.assertEqual(editor.tickers, [])
