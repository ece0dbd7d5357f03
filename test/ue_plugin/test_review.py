"""Review > Open Review, with the test in the page's place."""

import http.client
import json
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

from stage import MAIN, click, editor, unreal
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
        connection.request("POST" if body else "GET", path, body and json.dumps(body), headers)
        return json.loads(connection.getresponse().readline())

    def sources(self):
        return {source["id"]: source for source in self.request("listing")["sources"]}

    def apply(self, repair, before_ticking=lambda: None, is_modal=False):
        order = {
            "source": WALK,
            "fingerprint": self.sources()[WALK]["fingerprint"],
            "takes": [0],
            "repair": repair,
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
        self.walk("/Game/Takes/Lean")._values["additive_anim_type"] = (
            unreal.AdditiveAnimationType.AAT_LOCAL_SPACE_BASE
        )
        self.open()
        self.assertEqual(self.sources()[WALK]["takes"][0]["name"], "Walk")
        self.assertIn("additive", self.sources()["/Game/Takes/Lean"]["failure"]["message"])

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
        self.walk(key_count=76, travel=1.15)
        self.open()
        self.assertNotIn("error", self.apply({"tool": "foot-lock", "stretch": False}))
        self.assertEqual(editor.dirty, {f"{WALK}_FootLock"})
        self.assertIn(f"{WALK}_FootLock", self.sources())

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
