"""The server's settings while it runs our queries."""

from sqlnb.rendering import hints_of

# With the default of 4 MB, the counts of a small vocabulary already spill to disk.
LEAST_WORK_KILOBYTES = 32 * 1024

# By the name that the macros give to `planner_hint`. A later setting overrides an earlier one.
HINTED_SETTINGS = {
    # The planner takes each step of a model for one row, and would loop over vocabularies.
    "reads_model": {"enable_nestloop": "off", "enable_sort": "off"},
    # The default keeps a query that returns every row from running in parallel.
    "returns_every_row": {"parallel_tuple_cost": "0.02", "enable_mergejoin": "off"},
    # Tokens are underrated, so workers would hand them all to one process to be added up.
    "splits_tokens": {"parallel_tuple_cost": "0.5"},
}


def usual_settings(work_kilobytes: int) -> dict[str, str]:
    return {
        # These queries are long, and compiling one takes longer than running it.
        "jit": "off",
        # Rows are numbered as they are read.
        "synchronize_seqscans": "off",
        "default_statistics_target": "10",
        "work_mem": str(max(work_kilobytes, LEAST_WORK_KILOBYTES)),
    }


def settings_for(statement: str) -> dict[str, str]:
    """What one statement needs besides the usual ones."""
    return {
        name: value
        for hint, settings in HINTED_SETTINGS.items()
        if hint in hints_of(statement)
        for name, value in settings.items()
    }
