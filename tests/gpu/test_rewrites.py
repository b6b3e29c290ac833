"""On a real GPU, a rewritten call gives what the call as written does."""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[1] / "answers"))

import rewritten  # noqa: E402
from hunt import choices, hunt  # noqa: E402

#: Each needs its frame on the GPU.
ON_THE_GPU = """
    hard.join(lk.set_index('w')[['k']].add_prefix('z'), on='n'«¦, how='inner'»)
    df.groupby(«'k'¦'i'¦k2»)«.g¦['x']».transform(«'mean'¦'count'¦'max'»)
    df.set_index('k2').groupby('k').g.transform(«'mean'¦'min'»)
    «x¦g¦i¦x.astype('f4')¦(x + 1e9)¦(x * 0)».«skew()¦corr(x * i)¦corr(i[::-1])»
    hard.corr(numeric_only=True)
    df.filter(«like='k'¦regex='^[xg]$'¦['x', 'none', 'k']¦items=['i'], axis=1¦like='none'¦like='k', regex='k'»)
    wrote(lambda path: (hard[['n', 'pos', 'k']].to_csv(path, sep='\\t'), print(pd.read_table(path))))
    df.join(lk.set_index('k').w, on='k')
    df.groupby(«['k', pd.Grouper(key='t', freq='W')]¦pd.Grouper(key='t', freq='6h')»)«.g¦[['i', 'x']]».«sum¦mean¦count¦max»()
    df.set_index('t').groupby(['k2', pd.Grouper(freq='D')])['x'].sum().unstack('k2')
    pd.to_datetime(tn.dt.strftime(«'%Y-%m-%d'¦'%Y-%m-%d %H:%M:%S'¦'%Y-%m-%dT%H:%M'»)«¦.mask(i == 7, '2024-02-30')», errors='coerce')
"""


def cases(lines):
    return [case for line in lines.strip().splitlines() if line.strip() for case in choices(line.strip())]


def wrong(outcomes):
    return {each.source: each.differences for each in outcomes if each.differences}


@pytest.fixture(autouse=True)
def whatever_it_costs(monkeypatch):
    monkeypatch.setenv("ALWAYS_REWRITE", "1")


def test_functions_and_the_other_rewrites():
    outcomes = list(hunt([*cases(rewritten.CHOSEN + ON_THE_GPU), *rewritten.cases(0, 400)], 1_200))
    assert wrong(outcomes) == {}
    assert sum(each.rewritten_calls > 0 for each in outcomes) > len(outcomes) / 2


def test_sums_of_rows_that_lie_on_the_gpu_are_pandass_to_the_last_bit():
    frame = "pd.concat([«x¦g» / n for n in range(1, «4¦20»)], axis=1, ignore_index=True).set_index(k)"
    outcomes = list(hunt(cases(f"repr({frame}.«sum¦mean»(axis=1).iloc[::50].tolist())"), 60_000))
    assert wrong(outcomes) == {} and all(each.rewritten_calls for each in outcomes)


def test_odd_files_are_read_to_the_last_bit():
    read = "path, options = odd_csv({}); read = pd.read_csv(path, **options); "
    read += "frames = list(read) if 'chunksize' in options else [read]; "
    read += "[frames, [repr(column.tolist()) for frame in frames for _, column in frame.items()]]"
    outcomes = list(hunt([read.format(seed) for seed in range(240)], 3_000))
    assert wrong(outcomes) == {}
    assert sum(each.rewritten_calls > 0 for each in outcomes) > len(outcomes) * 0.45
