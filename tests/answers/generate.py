"""Makes random chains of everyday calls on random parts of the data, from a seed."""

import random

COLUMNS = {
    "int": ["i", "p", "I"],
    "float": ["x", "g", "gc"],
    "bool": ["b"],
    "text": ["k", "kn", "s", "u"],
    "category": ["c", "cu"],
    "time": ["t", "tn", "tz"],
    "span": ["td"],
}
#: In a step, each of these stands for a label of that kind, or for one of these words.
CHOICES = {
    **{kind: [repr(label) for label in labels] for kind, labels in COLUMNS.items()},
    "number": ["'i'", "'x'", "'g'", "'gc'", "'I'"],
    "key": ["'k'", "'k2'", "'kn'", "'b'", "'c'", "'cu'", "'i'"],
    "any": [repr(label) for labels in COLUMNS.values() for label in labels],
    "summary": ["sum", "mean", "min", "max", "count", "median", "std", "nunique"],
    "pick": ["first", "last", "min", "max", "count", "nunique", "size"],
    "how": ["'inner'", "'left'", "'right'", "'outer'"],
    "sign": ["+", "-", "*", "/", "//", "%"],
    "test": [">", "<=", "==", "!="],
    "flag": ["True", "False"],
    "rule": ["'D'", "'W'", "'ME'", "'MS'", "'12h'", "'QE'"],
    "few": ["1", "2", "5", "40"],
}
#: Each of these turns the frame `d` into another with the same columns.
FRAME_STEPS = """
d[d[{number}] {test} 0]
d[d[{text}] != 'p']
d[d[{any}].notna()]
d.head({few})
d.tail(300)
d.iloc[::3]
d.iloc[::-1]
d.dropna()
d.dropna(subset=[{any}])
d.drop_duplicates([{key}, {any}])
d.sort_values({any})
d.sort_values([{key}, {any}], ascending={flag})
d.set_index({any}, drop=False).rename_axis('at')
d.set_index(['k2', 'p'], drop=False).rename_axis(['one', 'two'])
d.reset_index(drop=True)
d.shift(1)
d.ffill()
d.sample(frac=0.5, random_state=3)
d.groupby({key}).head({few})
pd.concat([d, d.head(9)])
d.merge(lk, on='k', how={how})
d.assign(x=lambda e: e[{number}] * 2)
d.reindex(d.index[:5].append(d.index[-5:]))
"""
#: Each of these ends a case.
FRAME_ENDINGS = """
d
repr(d[[{any}, 'k2']])
d[[{any}, 'k2']].to_csv()
d[[{any}, 'k2']].head(30).to_json()
d[[{any}, 'k2']].head(9).to_dict('list')
d[[{any}, 'k2']].value_counts()
d[[{any}, 'k2']].describe()
d[[{any}, 'k2']].melt('k2')
d[['x', 'g', {int}]].{summary}()
d[['x', 'g', {int}]].{summary}(axis=1)
d[['x', 'g', {int}]].corr()
d[['x', 'g', {int}]].to_numpy()
parquet(d[[{any}, 'k2']])
d.isna().sum()
d.nunique()
d.iloc[0]
d.duplicated([{any}])
d.nlargest({few}, {number})
d.query('g > 0.5 and i != 3')
d.groupby({key})[{number}].{summary}()
d.groupby({key}, dropna={flag}, sort={flag})[{any}].{pick}()
d.groupby(['k2', {key}], as_index={flag})[[{number}]].{summary}()
d.groupby({key}).agg(a=({number}, '{summary}'), z=({any}, '{pick}'))
d.groupby({key})[{number}].agg(['{summary}', 'max'])
d.groupby({key})[{number}].transform('{summary}')
d.groupby({key})[{number}].cumsum()
d.groupby({key})[{number}].rank()
d.groupby({key})[{any}].shift()
d.groupby({key})[{any}].value_counts()
d.groupby(['k2', {key}]).size().unstack(fill_value=0)
d.pivot_table(index={key}, columns='k2', values={number}, aggfunc='{summary}')
pd.crosstab(d[{key}], d['k2'])
pd.get_dummies(d[[{key}, 'x']])
d.set_index({time})[{number}].resample({rule}).{summary}()
d.set_index({time}).sort_index(kind='stable').loc['2024-03':'2024-04', {number}]
d.head(40).merge(d.tail(40)[[{key}, 'td']], how={how})
d.loc[d[{number}] > 0, {number}] = 7; d
d.loc[d['b'] == True, {any}] = None; d
d['new'] = np.where(d[{number}] > 0, 'high', 'low'); d
d['new'] = d[{number}] {sign} d[{number}]; d
"""
#: For a column of each kind, steps and the kind of column that each gives.
COLUMN_STEPS = {
    "any": """
        same .dropna()
        same .shift({few})
        same .bfill()
        same .drop_duplicates()
        same .sort_values()
        same .where(d['b'] == True)
        same .mode()
        bool .isna()
        bool .duplicated()
        int .value_counts()
        float .rank()
        text .astype(str)
        category .astype('category')
        end .unique()
        end .nunique()
        end .describe()
        end .head(5).tolist()
        end .head(5).to_numpy()
        end .iloc[-1]
        end .max()
        end .factorize()
    """,
    "number": """
        float  {sign} d[{number}]
        float  {sign} 2.5
        same  {sign} 3
        bool  {test} d[{number}]
        bool .between(0, 1)
        bool .isin([0, 1, 0.5])
        same .abs()
        same .cumsum()
        same .cummax()
        same .round(1)
        same .clip(0, 1)
        same .fillna(0)
        same .replace(0, 9)
        same .nlargest({few})
        float .diff()
        float .pct_change()
        float .interpolate()
        float .astype('float32')
        float .rolling({few}).{summary}()
        float .ewm(span=4).mean()
        text .map({{0: 'zero', 1: 'one'}})
        category .pipe(pd.cut, [-9, 0, 0.5, 99])
        float .pipe(np.sqrt)
        end .{summary}()
        end .quantile([0.1, 0.5])
        end .idxmax()
    """,
    "bool": """
        bool  & (d['x'] > 0)
        bool  | d[{any}].isna()
        int .astype(int)
        int .cumsum()
        text .map({{True: 'yes', False: 'no'}})
        end .mean()
        end .all()
    """,
    "text": """
        text .str.upper()
        text .str.title()
        text .str.strip()
        text .str[:3]
        text .str.replace('a', 'b')
        text .str.replace(r'\\d+', '#', regex=True)
        text .str.extract(r'([a-z]+)', expand=False)
        text .str.split(' ').str[0]
        text .str.zfill(5)
        text .fillna('none')
        text .replace({{'p': 'P', 'a': 'A'}})
        text  + '_' + d['k2']
        int .str.len()
        int .str.count('a')
        bool .str.contains('a|1')
        bool .str.startswith('a')
        bool .isin(['a', 'p'])
        bool  {test} 'p'
        float .pipe(pd.to_numeric, errors='coerce')
        end .str.split(',', expand=True)
    """,
    "category": """
        int .cat.codes
        category .cat.remove_unused_categories()
        bool  == 'p'
        end .cat.categories
    """,
    "time": """
        int .dt.year
        int .dt.dayofweek
        int .dt.quarter
        text .dt.day_name()
        text .dt.strftime('%Y-%m')
        time .dt.floor('D')
        time .dt.normalize()
        time  + pd.Timedelta(days=3)
        time  + pd.DateOffset(months=1)
        span .diff()
        bool  {test} '2024-06-01'
        end .dt.date
        end .dt.to_period('M')
    """,
    "span": """
        int .dt.days
        float .dt.total_seconds()
        span .abs()
        span  * 2
        end .mean()
    """,
}


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


def cases(seed, count):
    chance = random.Random(seed)

    class Choose(dict):
        def __missing__(self, name):
            return chance.choice(CHOICES[name])

    def column_chain():
        kind = chance.choice(list(COLUMNS))
        text = f"d[{chance.choice(CHOICES[kind])}]"
        for _ in range(chance.randint(1, 3)):
            family = "any" if chance.random() < 0.35 else "number" if kind in ("int", "float") else kind
            gives, _, step = chance.choice(lines(COLUMN_STEPS[family])).partition(" ")
            step = step.format_map(Choose())
            text = f"({text}{step})" if step.startswith(" ") else text + step
            if gives == "end":
                break
            kind = kind if gives == "same" else gives
        return text

    for _ in range(count):
        steps = [f"d = {chance.choice(lines(FRAME_STEPS))}" for _ in range(chance.randint(0, 2))]
        ending = (
            chance.choice(lines(FRAME_ENDINGS)).format_map(Choose())
            if chance.random() < 0.5
            else column_chain()
        )
        yield "; ".join(["d = wide", *(step.format_map(Choose()) for step in steps), ending])
