"""Khronos's validator, npm's `gltf-validator`. Node finds it through NODE_PATH."""

import json
import shutil
import subprocess

import pytest

_SCRIPT = """
const validator = require("gltf-validator"), fs = require("fs");
const check = (file) => validator.validateBytes(new Uint8Array(fs.readFileSync(file)), {maxIssues: 0});
Promise.all(process.argv.slice(1).map(check)).then((reports) => console.log(JSON.stringify(
    reports.map((report) => report.issues.messages.filter((message) => message.severity == 0).slice(0, 5)))));
"""


def validator_errors(*files):
    """By file, for those that have any. It skips the test if the validator is absent."""
    finds = ["node", "-e", 'require.resolve("gltf-validator")']
    if not shutil.which("node") or subprocess.run(finds, capture_output=True).returncode:
        pytest.skip("npm's gltf-validator is not on NODE_PATH; .ci/run shows how to install it")
    found = json.loads(subprocess.check_output(["node", "-e", _SCRIPT, *files]))
    return {file.name: errors for file, errors in zip(files, found, strict=True) if errors}
