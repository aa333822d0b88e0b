"""Reads from meson which tests and benchmarks a build has."""

import json
import os
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Job:
    variant: str
    name: str
    suites: list[str]
    command: list[str]
    environment: dict[str, str]
    folder: str
    timeout: float
    alone: bool

    def __str__(self) -> str:
        return f"{self.name} ({self.variant})"


def jobs(variant: str, kind: str, programs_from: str) -> list[Job]:
    """`kind` is "tests" or "benchmarks". A build with no programs borrows those of another."""
    build, lender = Path("build", variant).resolve(), Path("build", programs_from).resolve()
    programs = {"A3DD": str(lender / "daemon/a3dd"), "A3DCTL": str(lender / "client-debug/a3dctl")}
    return [
        Job(variant, entry["name"], [suite.partition(":")[2] for suite in entry["suite"]], entry["cmd"],
            {**os.environ, **programs, **entry["env"]}, entry["workdir"] or str(build), entry["timeout"],
            not entry["is_parallel"])
        for entry in json.loads((build / "meson-info" / f"intro-{kind}.json").read_text())
    ]
