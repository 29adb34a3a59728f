"""infra/deploy, with stand-ins for the tools that would build or reach AWS. The pack's checks run for real."""

import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from servers import DEMO, DUOCTHU, ENV, ROOT, pack_of
from test_eval import altered_pack

STAND_IN = """#!/usr/bin/env bash
if [[ $1 == run ]]; then
  while [[ $1 != -- ]]; do shift; done
  exec "$REAL" "${@:2}"
fi
echo "${0##*/} $*" >>"$CALLS"
[[ $1 != "$REFUSED" ]] || exit 254
[[ $1 != cloudformation ]] || echo output
"""


class Deploy(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        shutil.copytree(ROOT / "infra", self.folder / "infra")
        for tool in ("cargo", "cargo-lambda", "sam", "aws"):
            (self.folder / tool).write_text(STAND_IN)
            (self.folder / tool).chmod(0o755)

    def deploy(self, *arguments, refused=""):
        calls = self.folder / "calls"
        calls.write_text("")
        env = ENV | {"PATH": f"{self.folder}:{ENV['PATH']}", "REAL": str(DUOCTHU), "CALLS": str(calls), "REFUSED": refused}
        done = subprocess.run([self.folder / "infra/deploy", *arguments], env=env, capture_output=True, text=True)
        self.said = done.stderr
        return done.returncode, calls.read_text()

    def test_it_builds_deploys_uploads_the_images_and_starts_an_eval(self):
        pack = pack_of(DEMO.read_text(), self.folder / "my book.pack")
        Path(f"{pack}.images").mkdir()
        status, calls = self.deploy(pack, "--stack", "ward", "Architecture=x86_64", "EvalSchedule=rate(1 day)")
        self.assertEqual(status, 0)
        self.assertRegex(calls, r'(?s)lambda build .*--x86-64.*sam deploy.*ward.*x86_64 EvalSchedule="rate\(1 day\)".*s3 sync.*ward-eval')
        self.assertEqual((self.folder / "target/lambda/pack/formulary.pack").read_bytes(), Path(pack).read_bytes())

    def test_a_bad_pack_or_bad_cases_reach_no_account(self):
        altered = altered_pack(self.folder)
        self.assertEqual(self.deploy(altered), (1, ""))
        self.assertEqual(self.deploy(__file__), (2, ""))
        self.assertEqual(self.deploy(altered, "--anyway", "--cases", __file__), (2, ""))
        self.assertIn("--arm64", self.deploy(altered, "--anyway")[1])

    def test_a_pack_of_another_release_is_not_deployed(self):
        self.assertEqual(self.deploy(ROOT / "shared/core/fixtures/version-1.pack"), (1, ""))
        self.assertIn("ingest it again", self.said)

    def test_bad_usage_and_a_misspelt_parameter_are_refused(self):
        pack = pack_of(DEMO.read_text(), self.folder / "book.pack")
        for bad in (["ModelID="], ["Model=a.b"], ["HasModel=no"], ["--stack"], ["--stack", "my_ward"], ["--cases"]):
            self.assertEqual(self.deploy(pack, *bad), (2, ""), bad)

    def test_nothing_is_built_without_credentials_or_for_a_new_stack_without_its_email(self):
        pack = pack_of(DEMO.read_text(), self.folder / "book.pack")
        for refused in ("sts", "cloudformation"):
            status, calls = self.deploy(pack, refused=refused)
            self.assertEqual((status, "lambda build" in calls), (2, False))
