"""domain-claims on 40,000 stored answers, and on ten times as many."""

from __future__ import annotations

import json
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from assay.repo.scratch import Scratch
from benchmarks.timing import Row, usage
from benchmarks.workbench import Workbench

ANSWERS = 40_000
SECONDS_ALLOWED = 10
FALSE_CLAIMS = 200  # the same in both files, as findings are held until the end
BRANDS = [f"{a}{b}" for a in ("Quill", "Thorn", "Mar", "Osier") for b in ("fern", "wick", "dale")]

# An answer has an opening, some filler, a claim and often more domains, in one language.
ENGLISH = (
    ["{brand} is a planning tool for small teams.", "Sure! Here is what I know about **{brand}**."],
    [
        "Plans start at ${n} a seat, and there is a free trial of 14 days.",
        "It was founded in 2014 and now has about {n},000 customers, most of them in Europe.",
        "Users praise its calendar view, although some find the reports hard to set up.",
        "It works with most mail and chat programs, and has apps for both kinds of phone.",
        "My information may be out of date, so check the details before you pay.",
        "\n\nKey features:\n- Shared boards\n- Time tracking\n- Guest access for {n} people\n\n",
    ],
    [
        "The official website is [{site}](https://{site}/?ref={n}).",
        "You can sign up on {brand}'s official site (https://www.{site}/start).",
        "\n\n| Item | Detail |\n|---|---|\n| Official site | {site} |\n| Staff | {n} |\n\n",
        "\n\n**Official links:**\n1. https://{site}\n2. Help: https://help.{site}/{n}\n\n",
    ],
    [
        "Beware of lookalikes such as {stem}-vip{n}.net and {stem}-sale.com, which ask for cards.",
        "Note that {stem}{n}.org is not affiliated with the company.",
        "For reviews, see softcompare.net or https://forum.example.org/t/{n}.",
        "",
    ],
)
CHINESE = (
    ["{brand}是一款面向小团队的项目管理软件。", "好的，下面是关于{brand}的介绍。"],
    [
        "价格为每人每月{n}元，并提供十四天免费试用。",
        "该公司成立于2014年，目前约有{n}万名用户，主要分布在欧洲。",
        "用户普遍认为日历视图很好用，但报表的设置比较复杂。",
        "以上信息可能已经过时，付款前请再次核实。",
        "\n\n主要功能：\n- 共享看板\n- 工时统计\n- 最多{n}名访客\n\n",
    ],
    ["{brand}的官方网站是{site}，可以直接注册。", "请访问官网（https://{site}/{n}）。"],
    [
        "像{stem}-vip{n}.net、{stem}-cn.com这样的网址可能是假冒的。",
        "评测可以看softcompare.net。",
        "",
    ],
)


def write_answers(path: Path, count: int) -> None:
    choose = random.Random(0)
    with path.open("w", encoding="utf-8") as stream:
        for number in range(count):
            brand = choose.choice(BRANDS)
            stem = brand.lower()
            openings, filler, claims, others = CHINESE if number % 3 == 0 else ENGLISH
            parts = [choose.choice(claims), choose.choice(others), *choose.sample(filler, 4)]
            choose.shuffle(parts)
            site = f"{stem}-app.com" if number < FALSE_CLAIMS else f"{stem}.com"
            answer = " ".join([choose.choice(openings), *parts]).format(
                brand=brand, stem=stem, site=site, n=choose.randrange(2, 1000)
            )
            record = {"id": number, "engine": f"e{number % 5}", "brand": brand, "answer": answer}
            stream.write(json.dumps(record, ensure_ascii=False) + "\n")


def write_settings(root: Path) -> None:
    owned = "".join(f'{brand} = ["{brand.lower()}.com"]\n' for brand in BRANDS)
    (root / "assay.toml").write_text(f"[domain-claims.brands]\n{owned}", encoding="utf-8")


def project(root: Path, count: int) -> Path:
    root.mkdir()
    write_settings(root)
    Scratch(str(root)).commit()
    write_answers(root / "answers.jsonl", count)
    return root


def measure(bench: Workbench) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        roots = [project(Path(folder, str(count)), count) for count in (ANSWERS, 10 * ANSWERS)]
        some, many = usage([*bench.hook("domain-claims"), "answers.jsonl"], roots)
    name = f"domain-claims, {ANSWERS:,} answers"
    yield Row(f"{name} beside the time allowed", some.milliseconds, SECONDS_ALLOWED * 1000, 1)
    name = f"domain-claims, {10 * ANSWERS:,} answers beside {ANSWERS:,}"
    yield Row(f"{name}: time", many.milliseconds, some.milliseconds, 11)
    yield Row(f"{name}: peak memory", many.megabytes, some.megabytes, 1.05, "MB")
