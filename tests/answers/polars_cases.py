"""Makes Polars's cases over the frame in `awkward.py`: each operation on each type, and random queries.

In a line, A is a column, B another of its type, and K a constant that fits them. LABEL is the name of A.
"""

import itertools
import random
import re

from hunt import choices

INTS = "i8 i16 i32 i64 u8 u16 u32 u64"
FLOATS = "f32 f64 nan"
NUMBERS = f"{INTS} {FLOATS} dec"
TIMES = "date ms us ns utc zoned"
SPANS = "span nspan"
EVERY = f"{NUMBERS} {TIMES} {SPANS} bool str cat"
CONSTANTS = {
    **dict.fromkeys(INTS.split(), ["2", "0"]),
    **dict.fromkeys(FLOATS.split(), ["2.5", "0.1", "2"]),
    **dict.fromkeys(["ms", "us", "ns"], ["dt.datetime(2024, 3, 10, 7)", "dt.date(2021, 1, 3)"]),
    **dict.fromkeys(["utc", "zoned"], ["dt.datetime(2024, 3, 10, 7, tzinfo=dt.timezone.utc)"]),
    **dict.fromkeys(SPANS.split(), ["dt.timedelta(seconds=1.5)"]),
    "dec": ["2", "0.05", "Decimal('1.25')"],
    "bool": ["True", "False"],
    "str": ["pl.lit('apple')", "pl.lit('')"],
    "cat": ["pl.lit('a')"],
    "date": ["dt.date(2021, 1, 3)", "dt.datetime(2024, 3, 10)"],
    "list": ["[1]"],
}
TYPES = "«Int8¦Int16¦Int32¦Int64¦UInt8¦UInt32¦UInt64¦Float32¦Float64¦Boolean¦String¦Decimal(38, 2)»"
FIELDS = "Y m d H M S y j f .f .3f e b B a A p I F T G V U u w z Z s -d %"

#: Expressions that go row by row, or over a whole column.
EXPRESSIONS = {
    EVERY: """
        A «==¦!=¦<¦<=¦>¦>=» «B¦K»
        pl.lit(K) «==¦<¦>=» A
        A.«eq_missing¦ne_missing¦fill_null»(«B¦K»)
        A.«is_null¦is_not_null¦is_unique¦is_duplicated¦is_first_distinct¦is_last_distinct¦reverse¦shift¦forward_fill¦backward_fill»()
        A.«shift(-2)¦shift(2, fill_value=K)¦unique(maintain_order=True)¦drop_nulls()¦head(5)¦tail(5)¦sort()¦sort(descending=True)»
        A.is_between(«K, K¦B, K¦K, B¦B, B»«¦, 'left'¦, 'right'¦, 'none'»)
        A.is_in(odd.select(B).collect().to_series().head(«1¦6»).to_list()«¦ + [None]»)
        A.is_in(odd.select(A).drop_nulls().collect().to_series().head(6).to_list())
        pl.when(pl.col('bool')).then(«A¦K¦None»).otherwise(«A¦B¦K¦None»)
        pl.«coalesce¦min_horizontal¦max_horizontal»(A, «B¦K¦A.shift(), K»)
        pl.lit(K«¦, odd.collect_schema()[LABEL]»)
        A.filter(pl.col('bool'))
        A, other=pl.lit(None, odd.collect_schema()[LABEL])
        A, other=«K¦pl.lit('a')»
        A.rank(«¦'min'¦'max'¦'dense'¦'ordinal'»)
        A.rank(«'average'¦'min'¦'dense'¦'ordinal'», descending=True)
        A.«cum_min¦cum_max¦cum_count¦diff¦arg_sort¦mode¦rle_id»()
        A.cast(pl.String)
    """,
    f"{NUMBERS} bool": f"""
        A «+¦-¦*¦/¦//¦%» «B¦K¦-3¦1.5¦A.shift()¦pl.col('i64_')¦pl.col('f64_')¦pl.col('i32')¦pl.col('f64')¦pl.col('u32')»
        «K¦1¦1.0¦100» «+¦-¦*¦/» A
        A «==¦<¦>¦<=¦>=¦!=» «pl.col('i64_')¦pl.col('f64')¦1.5¦-1¦1000»
        «A * B + A¦A - B * A¦A * B - A¦A * 2 + 1¦A * B + 1¦2 * A + B¦1 - A * B¦A - 2 * B¦A * 2 - 1¦A * 2 - B»
        A ** «2¦3¦0¦0.5¦-1.0¦B»
        «-A¦A.abs()¦A.sign()¦A.sqrt()¦A.exp()¦A.log()¦A.log(10)¦A.log1p()¦A.sin()¦A.cos()¦A.tanh()¦A.floor()¦A.ceil()»
        A.round(«¦1¦2¦2, 'half_away_from_zero'»)
        A.clip(«1, 5¦1¦None, 5¦B»)
        A.cast(pl.{TYPES}«¦, strict=False»)
        A.«cum_sum()¦cum_prod()¦cum_sum(reverse=True)¦pct_change()¦interpolate()¦ewm_mean(alpha=0.5)¦cut([1])»
        A.rolling_«sum¦mean¦min¦max¦std»(3«¦, min_samples=1¦, center=True»)
        A.fill_null(strategy=«'zero'¦'one'¦'mean'¦'min'¦'max'»)
        pl.«sum¦mean»_horizontal(A, «B¦A.shift()»)
        A.replace(«1, 5¦{{1: 2, 2: 1}}»)
    """,
    FLOATS: """
        A.«is_nan¦is_not_nan¦is_finite¦is_infinite¦drop_nans»()
        A.fill_nan(«None¦0¦B»)«¦ > 1»
        A / A > 0.5
        A «==¦<» nan
    """,
    f"{INTS} bool": "A «&¦|¦^» «B¦K¦A.shift()»\n~A",
    "bool": "A.«any¦all»(«¦ignore_nulls=False»)\npl.«any¦all»_horizontal(A, «B¦A.shift()»)",
    TIMES: f"""
        A.dt.«year¦month¦day¦hour¦minute¦second¦millisecond¦microsecond¦nanosecond¦weekday¦week¦quarter¦ordinal_day»()
        A.dt.«iso_year¦is_leap_year¦date¦time¦month_start¦month_end¦epoch¦timestamp¦days_in_month»()
        A.dt.«truncate¦round¦offset_by»('«1s¦1m¦5m¦15m¦30m¦1h¦6h¦1d¦7d¦1w¦1mo¦1q¦1y»')
        A.dt.strftime('%«{"¦".join(FIELDS.split())}»')
        A.dt.strftime('«%Y-%m-%d¦%d/%m/%Y at %H:%M:%S¦iso»')
        A.cast(pl.«Date¦Int64¦Int32¦Datetime('us')¦Datetime('ms')¦Datetime('ns')»)
        A «+¦-» «dt.timedelta(days=30)¦dt.timedelta(hours=5)¦pl.col('span')¦pl.col('nspan')¦pl.duration(days=pl.col('i64_'))»
        «A - B¦A - K¦pl.lit(K) - A¦A - A.shift()»
        A.dt.«convert_time_zone('Asia/Tokyo')¦replace_time_zone(None)¦replace_time_zone('UTC')»
    """,
    SPANS: """
        A.dt.total_«days¦hours¦minutes¦seconds¦milliseconds¦microseconds»()
        «A + B¦A - B¦A + K¦A * 2¦A / 2¦A / B¦A / K¦-A¦A.abs()¦A.cast(pl.Int64)»
    """,
    "str": rf"""
        A.str.«len_chars¦len_bytes¦to_lowercase¦to_uppercase¦to_titlecase¦reverse¦strip_chars¦strip_chars_start¦strip_chars_end»()
        A.str.«starts_with¦ends_with¦contains¦strip_prefix¦strip_suffix¦strip_chars¦count_matches¦find¦split»(«'a'¦'apple'¦' '¦'é'¦'.'¦''¦B»)
        A.str.contains(«'a'¦'é'¦'.'¦'b*'¦''¦'\n'», literal=True)
        A.str.contains(r'«^a¦^break¦app*¦a,*|12¦a.*e¦.*a.*b.*¦line.*break¦^a|pie¦a|12|true¦k$¦\d¦\w\s¦[a-c]+¦(?i)APPLE¦^.$»')
        A.str.«replace¦replace_all»(«'a'¦'pp'¦'.'¦'a|p'¦'a.*e'¦''», «'X'¦''¦'$0'»«¦, literal=True»)
        A.str.slice(«0, 2¦1, 3¦2¦-2¦-3, 2¦-30, 2¦9, 0»)
        A.str.«head¦tail¦zfill¦pad_start¦pad_end»(«4¦1¦0»)
        A.str.«head(-1)¦tail(-1)¦extract(r'(\d+)')¦contains_any(['a', 'é'])¦join(',')¦to_integer(strict=False)»
        «A + B¦A + '-'¦'-' + A¦A + '-' + B»
        pl.concat_str(A, «B¦pl.lit('x')¦A.shift()¦pl.col('i64')», separator=«''¦', '», ignore_nulls=«True¦False»)
        A.cast(pl.{TYPES}«¦, strict=False»)
        A.str.«to_date¦to_datetime»(«¦'%Y-%m-%d'¦'%Y-%m-%d', strict=False»)
        A.replace(«'apple', 'x'¦{{'apple': 'fig', 'fig': 'x', '': None}}»)
        A.replace_strict({{'apple': 1, 'fig': 2}}, default=«0¦None»)
    """,
    "list": "pl.col('i64_').is_in(A)\nA.list.«len()¦sum()¦first()¦contains(1)»\npl.lit([7, 8])",
}
#: Each is tried over the whole frame, in groups, and in windows.
AGGREGATES = {
    EVERY: """
        A.«min¦max¦first¦last¦count¦len¦n_unique¦null_count¦mean¦median¦implode¦arg_max»()
        A.filter(pl.col('bool')).«min¦max¦count¦first¦n_unique»()
        A.«drop_nulls().first()¦sort_by('row').last()¦is_null().sum()¦unique().len()»
    """,
    f"{NUMBERS} {SPANS} bool": """
        A.«sum()¦std()¦var()¦std(0)¦quantile(0.3)¦quantile(0.9, 'linear')¦quantile(0.5, 'lower')¦skew()»
        A.filter(pl.col('bool')).«sum¦mean»()
        «(A * B).sum()¦(A.sum() / A.count()).cast(pl.Float32)¦A.max() - A.min()¦(A - A.mean()).max()¦(A.sum() / pl.len()).cast(pl.Float32)¦A.mean().round(1)¦A.sum().round(2)¦0.2 * A.mean()¦(A.sum() / B.sum()).round(2)»
    """,
    f"{INTS} {FLOATS}": "A.product()",
    "bool": "A.«any¦all»()\npl.len()",
    "i32 i64 u32 u64 f64": "«¦2 * »(A.clip(0, 9) + 10**9).«std¦var»(«¦0»)",
    "f32": "«¦2 * »(A.clip(0, 9) + 10**5).«std¦var»(«¦0»)",
    "f64": "(pl.col('f64_') + 1e9).«std¦var»()\n(A * -inf).«median¦mean»()",
}
IN_WINDOWS = {
    f"{NUMBERS} date us str": """
        A.«cum_sum()¦cum_max()¦shift()¦shift(-1)¦diff()¦forward_fill()¦rolling_mean(3)¦cum_count()».over('key'«¦, order_by='row'»)
        A.rank(«¦'min'¦'dense'¦'ordinal'¦'dense', descending=True¦'ordinal', descending=True¦'min', descending=True»).over('key')
        (A - A.min()).over('key')
    """,
    EVERY: "pl.«len()¦col('i64_').sum()».over(A«¦, 'bool'»)",
}
#: `few` has some of the rows, and `d` all of them.
QUERIES = {
    EVERY: """
        d.filter(pl.col('bool'))
        d.sort(«A¦LABEL», descending=«True¦False», nulls_last=«True¦False», maintain_order=«True¦False»)
        d.sort(A, 'row', descending=«True¦False¦[True, False]», nulls_last=«True¦False»)«¦.head(7)¦.slice(3, 4)¦.tail(3)»
        d.group_by(A«¦, 'bool'», maintain_order=True).agg(pl.col('row').sum())
        d.group_by(A«¦, 'bool'»).agg(pl.col('row').min()).sort('row')
        d.unique(LABEL, keep=«'any'¦'first'¦'last'¦'none'»«, maintain_order=True)¦).sort('row')»
        d.select(LABEL, 'bool').unique(maintain_order=True)
        d.join(few, LABEL, «'inner'¦'left'¦'semi'¦'anti'», nulls_equal=«True¦False»)
        pl.concat([d, few«¦, d»])«¦.head(700)»
        d.with_row_index()
        d.select('row', A, B).unpivot(index='row')
        odd_file(LABEL«¦, files=2»)
        odd_file(LABEL).filter(A «==¦!=¦<¦>=» K)
        odd_file(LABEL).filter(«A.is_null()¦A.is_between(K, K)¦(A > K) & (pl.col('row') > 50)¦~(A > K)»)
    """,
    "i64 str": """
        «d.join(few¦few.join(d», LABEL, «'inner'¦'left'¦'right'¦'full'¦'semi'¦'anti'», nulls_equal=«True¦False», coalesce=«True¦False»)«¦.head(9)¦.select(pl.len(), pl.all().n_unique())»
        «d.join(few¦few.join(d», [LABEL, 'bool'], «'inner'¦'left'¦'right'¦'full'», maintain_order='«left¦right¦left_right»')«¦.sort(pl.all(), maintain_order=True)»
        few.join(few.head(«1¦5»), how='cross')«¦.select(pl.len(), pl.col('row').sum())¦.filter(pl.col('row') > pl.col('row_right'))»
        d.«head(5)¦tail(5)¦slice(9, 20)¦slice(-9, 4)¦slice(9)¦head(0)¦gather_every(3)¦top_k(5, by='row').sort('row')»
        d.filter(pl.col('row') > 9).«head(5)¦tail(5)¦slice(9, 20)¦slice(-9, 4)¦slice(9)»
        d.filter(pl.col('row') < 0).«sort('row')¦group_by(A).len()¦join(few, LABEL)¦select(pl.col('row').sum(), A.max(), pl.len())»
        d.sort(A, «'bool')¦'bool').head(9)¦'bool', maintain_order=True).head(9)¦descending=True).head(9)»
        d.«unique(LABEL, maintain_order=True)¦group_by(A, maintain_order=True).len()».«head¦tail»(3)
        pl.concat([d.select(A), «d¦few».select('row')], how='horizontal')
        odd_file(LABEL«, n_rows=150)¦, row_index_name='at')¦).slice(150, 9)¦).tail(9)¦).select(pl.len())»
    """,
    "i64 f64 nan dec date": """
        «few¦d».join(d.select(limit=A.«max¦median»()), how='cross').filter(A «>¦<=» pl.col('limit')).select(pl.len(), pl.col('row').sum())
        d.join_where(few, A «<¦>=» pl.col(LABEL + '_right')).select(pl.len(), pl.col('row').sum())
    """,
    "list": "d.select('row', A).explode(LABEL)",
}
STEPS = """
    filter({test})
    filter({test} «&¦|» {test})
    with_columns({number}={value})
    with_columns({number}=pl.when({test}).then({value}).otherwise(«0¦None¦{value}»))
    with_columns({number}=pl.col('{number}').«sum¦max¦mean¦count»().over('{key}'))
    with_columns(pl.col('{number}').«fill_null(0)¦shift()¦abs()¦cum_sum()¦cast(pl.Float64)»)
    sort('{key}', descending=«True¦False»)
    sort('{number}', 'row')
    «head(200)¦tail(200)¦drop_nulls('{number}')¦drop_nulls('{key}')»
    unique('{key}', keep=«'first'¦'last'», maintain_order=True)
    join(odd.group_by('{same}').agg(pl.len()), '{same}', «'left'¦'inner'¦'semi'»).drop('len', strict=False)
"""
ENDINGS = """
    select('row', '{key}', '{number}', value={value})
    select(one={summary})
    group_by('{same}').agg(pl.len(), one={summary}).sort('{same}')
    group_by('{key}', maintain_order=True).agg(one={summary})
"""
PARTS = {
    "number": "«i32¦i32_¦i64¦i64_¦u32_¦f32_¦f64¦f64_¦nan_»",
    "key": "«key¦str¦str_¦bool¦date¦i8¦us_»",
    "value": "(pl.col('{number}') «+¦-¦*¦/» «2¦0.5¦pl.col('{number}')»)",
    "test": "(«pl.col('{number}') > 1¦{value} <= 2¦pl.col('{key}').is_null()¦pl.col('str') != 'apple'¦pl.col('bool')»)",
    "summary": "pl.col('{number}').«sum¦min¦max¦mean¦count¦n_unique¦first¦median»()",
}


def lines(text):
    return [line.strip() for line in text.splitlines() if line.strip()]


def on_each_type(table):
    for names, text in table.items():
        for name, line in itertools.product(names.split(), itertools.chain(*map(choices, lines(text)))):
            constants = CONSTANTS[name] if re.search(r"\bK\b", line) else [""]
            for (first, second), constant in itertools.product(
                [(name, f"{name}_"), (f"{name}_", name)], constants
            ):
                words = {
                    "A": f"pl.col('{first}')",
                    "B": f"pl.col('{second}')",
                    "K": constant,
                    "LABEL": repr(first),
                }
                yield (
                    name,
                    re.sub(r"(?<![%\w])(A|B|K|LABEL)\b", lambda found, words=words: words[found[0]], line),
                )


def one_operation_each():
    cases = [f"odd.select({each})" for _, each in (*on_each_type(EXPRESSIONS), *on_each_type(IN_WINDOWS))]
    for _, each in on_each_type(AGGREGATES):
        cases += [f"odd.select({each})", f"odd.group_by('key').agg({each}).sort('key')"]
        cases += [f"odd.select(({each}).over('key'))", f"odd.filter(pl.col('key') == 3).select({each})"]
    for name, each in on_each_type(QUERIES):
        labels = sorted({"row", "bool", name, f"{name}_"})
        cases.append(f"d = odd.select({labels}); few = d.collect().head(25).lazy(); {each}")
    return [f"{each}.collect()" for each in dict.fromkeys(cases)]


def random_queries(seed, count):
    chance = random.Random(seed)

    def filled(text):
        text = text.replace("{same}", chance.choice([*choices(PARTS["key"])]))
        text = chance.choice([*choices(text)])
        return re.sub(r"\{(\w+)\}", lambda found: filled(PARTS[found[1]]), text)

    labels = [*choices(PARTS["number"]), *choices(PARTS["key"]), "row"]
    for _ in range(count):
        steps = [*chance.choices(lines(STEPS), k=chance.randint(1, 4)), chance.choice(lines(ENDINGS))]
        yield ".".join([f"odd.select({labels})", *map(filled, steps), "collect()"])
