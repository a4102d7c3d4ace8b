"""A small table for PostgreSQL, and short ways to learn and read it."""

from urllib.parse import quote

WEATHER = """
    select i as id, case when i % 3 = 0 then 'rain' else 'sun' end as label,
        'sky' || (i % 3 + i % 2) as sky, cast(i % 3 + (i * 7 % 11) / 7.0 as float8) as heat
    from generate_series(1, 90) as i
"""


def with_settings(url, **settings):
    options = " ".join(f"-c {name}={value}" for name, value in settings.items())
    return f"{url}?options={quote(options)}"


def fit(db, name="m", source="weather", label="label", **options):
    return db.fit(name, source, label, **({"features": ["sky"]} | options))


def cell(client, query):
    [(found,)] = client.execute(query).fetchall()
    return found


def is_public(client, name):
    return cell(client, f"select has_table_privilege('public', '{name}', 'select')")
