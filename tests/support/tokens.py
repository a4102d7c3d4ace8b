"""A reference for splitting text, and texts in many scripts."""

import itertools
import re
import unicodedata
from collections import Counter

SAMPLES = [
    "",
    "  ",
    "?!",
    "Hello, WORLD! it's 9:30pm -- e_mail me@x.org  twice twice\tand\r\nagain ",
    " leading, and trailing.",
    "Crème BRÛLÉE, cre\u0300me; Straße",
    "ΟΔΟΣ οδός",
    "Привет, МИР",
    "مَرْحَبًا بالعالم ١٢٣",
    "שָׁלוֹם עולם",
    "नमस्ते दुनिया।",
    "สวัสดี ครับ",
    "안녕하세요 세계",
    "很快，好吃，味道足，量大",
    "好",
    "iPhone手机很好用 very good 吧",
    "東京でラーメンを食べた。",
    "𠮷野家",
    "great👍🏽food ❤️ no\u00a0break",
    "ข้าวผัดอร่อย ๕ ສະບາຍດີ",
    "សួស្តី မင်္ဂလာပါ",
    "🇹🇭🇫🇷 ⭐⭐ ❶",
    "nul\0inside",
]


def sort_of(character):
    scripts = ("CJK UNIFIED", "HIRAGANA", "KATAKANA")
    name = unicodedata.name(character, "")
    if unicodedata.category(character)[0] not in "LMN" or name.startswith("VARIATION"):
        return None
    return "cjk" if name.startswith(scripts) else "word"


def is_unspaced(character):
    scripts = ("THAI", "LAO", "KHMER", "MYANMAR")
    is_letter = unicodedata.category(character)[0] in "LM"
    return sort_of(character) == "cjk" or (
        is_letter and unicodedata.name(character).startswith(scripts)
    )


def reference_tokens(text, ngrams):
    text = unicodedata.normalize("NFC", text).lower().replace("ς", "σ")
    runs = [(sort, "".join(run)) for sort, run in itertools.groupby(text, sort_of) if sort]
    tokens = Counter(re.findall("[👍❤⭐]|[🇦-🇿]{2}", text))
    for run in (list(run) for wanted, run in itertools.groupby(text, is_unspaced) if wanted):
        tokens.update([*run, *map("".join, itertools.pairwise(run))])
    for at, (sort, _) in enumerate(runs):
        if sort == "word":
            following = itertools.takewhile(lambda run: run[0] == "word", runs[at : at + ngrams])
            tokens.update(itertools.accumulate((word for _, word in following), "{} {}".format))
    return tokens
