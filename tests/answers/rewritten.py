"""Seeded cases for the calls that accelrun rewrites, over the frame `hard` of `data.py`."""

import random
import re

#: In a template, `N` stands for a number, `S` for text, `B` for a condition and `T` for a time, in braces.
TEMPLATES = {
    "N": """
        ({N} + {N})¦({N} - {N})¦({N} * {N})¦({N} / {K})¦({N} / {N})¦({N} // {K})¦({N} % {K})¦({N} ** 2)¦-{N}
        abs({N})¦abs({N}) ** 0.5¦min({N}, {N})¦max({N}, {K})¦round({N}, 2)¦round({N})¦int({N})¦float({N})
        math.sin({N})¦math.log(abs({N}) + 1)¦math.floor({N})¦math.radians({N})¦math.hypot({N}, {N})
        np.log1p(abs({N}))¦np.sqrt({N})¦np.tanh({N})¦np.maximum({N}, {K})¦({N} if {B} else {N})¦({N} or {K})
        ({K} if {B} else {K})¦({B} + {B})¦len({S})¦len({S}.split())¦len({S}.split(','))¦{S}.count('a')
        len(re.findall(r'\\d+', {S}))¦{S}.find('a')¦{T}.hour¦{T}.weekday()¦{T}.dayofyear¦{T}.year
        ({T} - pd.Timestamp('2000-01-01')).days¦({T} - {T}).total_seconds()¦U.band({N})¦U.RATES.get({S}, 0)
    """,
    "B": """
        ({N} > {N})¦({N} <= {K})¦({N} == {N})¦({K} < {N} < 100)¦({B} and {B})¦({B} or {B})¦(not {B})¦({B} & {B})
        pd.isna({N})¦math.isnan({N})¦np.isnan({N})¦({N} in (0, 1, 2.5))¦isinstance({N}, int)¦({N} is None)
        ('a' in {S})¦({S} == 'k1')¦({S} in ['k0', 'aaa'])¦({S} not in U.RATES)¦{S}.startswith('a')¦bool({S})
        {S}.endswith('1')¦{S}.isdigit()¦{S}.isupper()¦isinstance({S}, str)¦pd.notna({S})¦({S} < {S})
        bool(re.search(r'(?i)urgent|^\\d', {S}))¦(re.match(r'[a-c]\\w{{2,4}} ', {S}) is None)
        (re.fullmatch(r'.+\\d', {S}) is not None)¦any(word in {S} for word in U.KEYWORDS)
        ({T} > pd.Timestamp('1999-12-31'))¦{T}.is_month_end¦pd.isnull({T})
    """,
    "S": """
        {S}.lower()¦{S}.upper()¦{S}.title()¦{S}.strip()¦{S}.rstrip('0123456789')¦{S}.replace('a', '')¦{S}[:3]
        {S}.replace('.', '$')¦{S}[-4:]¦{S}[2:-1]¦{S}[::-1]¦({S} + 'x')[0]¦({S} + '-' + {S})¦{S}.split(' ')[0]
        {S}.split('@')[-1]¦({S} + ',').split(',')[1]¦('a ' + {S}).split()[-1]¦{S}.split()[0]¦str({S})¦str({N})
        re.sub(r'[^\\w ]', '', {S})¦re.sub(r'\\s+', '_', {S})¦re.sub(r'\\d*', '#', {S})¦re.sub(r'(a)(p)', r'\\2', {S})
        re.sub('^.', '', {S})¦U.code_of({S})¦({S} if {B} else {S})¦('yes' if {B} else 'no')¦'%.1f' % {N}
        ({S} if {B} else None)¦{T}.strftime('%Y-%m')¦{T}.strftime('%H:%M')¦{T}.day_name()
    """,
    "T": "({T} + pd.Timedelta(days=3))¦{T}.normalize()¦({T} if {B} else pd.NaT)",
    "K": "0¦1¦2¦-3¦7¦0.5¦2.5¦100¦1e-3¦True",
    # For groups: `C` is a column of the group, and `A` a number that sums one up.
    "C": """
        ({C} - {A})¦({C} / {A})¦({C} * {C})¦({C} + {K})¦{C}.fillna({A})¦{C}.shift()¦{C}.shift(-2)¦{C}.diff()
        {C}.cumsum()¦{C}.cummax()¦{C}.rank()¦{C}.rank(method='first', ascending=False)¦{C}.ffill()¦{C}.abs()
        {C}.rolling(3).mean()¦{C}.rolling(5, min_periods=1).sum()¦{C}.rolling(4, 2).std()¦{C}.expanding().max()
        ({C} > {A})¦{C}.isna()¦{C}.clip(0, {A})¦{C}.where({C} > 0)¦np.log1p({C}.abs())¦({C} ** 2)¦{C}.round(1)
        {C}.ewm(span=3).mean()¦{C}.pct_change()¦U.scaled({C})¦({C} > 3).astype(int)
    """,
    "A": """
        {C}.sum()¦{C}.mean()¦{C}.max()¦{C}.min()¦{C}.median()¦{C}.std()¦{C}.var(ddof=0)¦{C}.count()¦{C}.nunique()
        {C}.quantile(0.9)¦{C}.quantile(q=0.35)¦{C}.iloc[0]¦{C}.iloc[-1]¦{C}.iloc[1]¦len({C})¦{C}.size¦{C}.shape[0]
        ({A} - {A})¦({A} / ({A} + 0.5))¦({C} > {K}).any()¦{C}[{C} > 0].sum()¦{C}[{C} > 0].mean()¦np.std({C})
        np.mean({C})¦max({C})¦sum({C})¦len(set({C}))¦{C}.nlargest(2).sum()¦{C}.tail(2).mean()¦{C}.skew()
        ({A} if len({C}) > 2 else np.nan)¦round({A}, 2)¦{C}.dropna().count()
    """,
}
TEMPLATES = {name: re.split(r"¦|\s*\n\s*", text.strip()) for name, text in TEMPLATES.items()}
COLUMNS = {"N": "f pos wild f4 n n1 big b".split(), "S": "s sn k kn".split(), "T": "t tn tz".split()}
CONSTANTS = {"N": TEMPLATES["K"], "S": ["'a b'"], "T": ["pd.Timestamp('2001-02-03')"]}
KEYS = ["'k'", "'id'", "'kn'", "['kn', 'b']", "'id', sort=False", "'kn', dropna=False", "'c', observed=True"]
KEYS += ["hard.n % 7", "'k', as_index=False", "'kn', group_keys=False"]

#: Each is rewritten.
CHOSEN = """
    hard.«f¦n¦pos¦n1».apply(«U.band¦U.label»)
    hard.f.apply(U.band, «args=(9,)¦low=7»)
    hard.s.«apply¦map»(«U.code_of¦U.number_in¦U.initials¦U.section¦len¦str.upper¦U.RATES.get¦'{}!'.format»)
    hard.«sn¦kn».map(«U.topic¦lambda text: text[:2], na_action='ignore'¦str¦lambda text: text is np.nan»)
    hard.«n¦big».apply(U.digits_sum)
    (hard.n % 30).apply(U.factorial)
    hard.big.apply(lambda n: n * n)
    hard.t.apply(lambda t: «t.date()¦t + pd.Timedelta(hours=1)¦(t.year, t.month)¦f'{t.hour:02d}h'»)
    «hard¦hard[['pos', 'n']]».apply(U.distance, axis=1)
    hard.apply(«U.surcharge¦lambda row: str(U.surcharge(row))¦lambda row: f'{row.c}/{row.n}'», axis=1)
    hard.apply(lambda row: «U.initials(row.s) + row.k¦row[['f', 'pos']].sum()¦pd.Series({'a': row.n})», axis=1)
    hard[['f4', 'n1']].apply(lambda row: row.f4 * row.n1, axis=1)
    hard.groupby(«'k'¦['kn', 'b']»)[['pos', 'n']].apply(«U.summary¦lambda g: g.nlargest(2, 'pos')¦lambda g: g.head(2)»)
    hard.groupby('id')[['pos', 'n']].apply(lambda g: «(g.pos * g['n']).sum()¦g.sort_values('pos').tail(1)¦g.corr().size»)
    hard.groupby(«'k'¦'id'¦['kn', 'b']»).«pos¦n¦f».«nlargest¦nsmallest»(«¦n=2»)
    (hard.s + hard.n.map(lambda n: chr(33 + n * 2 % 94))).«apply¦map»(lambda s: «re.sub(r'[!-/`^\\]]', '', s)¦re.sub(r'[^\\w -]', '_', s)¦s.split('^')[-1]¦s.count(']')»)
    pd.to_datetime(hard.t.dt.strftime(«'%m/%d/%y %H:%M'¦'25/%m/%Y'»))
    hard.groupby('k').pos.apply(lambda p: «p.nlargest(3)¦p / p.sum()»)
    hard.groupby('k', as_index=«True¦False»).agg(a=('f', 'sum'), b=('n', lambda n: (n > 21).mean()), c=('t', 'max'))
    hard.groupby('id').agg({'t': lambda t: (t.max() - t.min()).days, 'f': ['mean', lambda f: f.max()]})
    hard.groupby(['k', 'kn']).pos.agg(['size', 'median', lambda p: p.quantile(0.9)])
    hard.groupby('id').k.agg(«list¦set¦', '.join¦lambda k: k.iloc[0]¦lambda k: k.mode().iloc[0]»)
    hard.groupby(«'id'¦'kn'»).filter(lambda g: «len(g) > 4¦g.pos.mean() > 4.4»)
    U.totals(hard, «True¦False»)
    pd.to_datetime(hard.t.dt.strftime(form := «'%d %b %Y %H:%M'¦'%B %d %Y'¦'%m/%d/%Y %I:%M:%S %p'»), format=form)
    pd.to_datetime(hard.tn.dt.strftime('%d.%m.%Y %H:%M:%S.%f'), format='mixed', dayfirst=True)
    pd.to_datetime(hard.t.dt.strftime('%d/%m/%Y %H:%M').mask(hard.n == 7, '31/02/2001 10:00').mask(hard.n == 9, '?'), format='%d/%m/%Y %H:%M', errors='coerce')
    hard.pivot_table(index=«'k'¦['kn', 'b']», columns='n1', values=«'f'¦'n'», aggfunc=«'mean'¦'count'¦'sum'»«¦, fill_value=0»)
    hard[['f', 'n', 't', 'k']].describe(«¦include='all'¦percentiles=[0.1]»)
    hard[['f', 'pos', 'n', 'big', 's']].assign(none=nan).describe()
    hard.to_csv(«¦index=False, sep=';', na_rep='NA'¦float_format='%.2f'¦float_format='%g'¦date_format='%Y'¦lineterminator='\\r\\n'»)
    hard.set_index(«'t'¦'s'¦'f'¦['kn', 'tn']»).to_csv(chunksize=7)
    hard.«f¦sn¦tn¦f4».to_csv(index=False)
    pd.DataFrame({'t': hard.t.where(hard.n == 3, hard.t.dt.normalize()), 'I': hard.n.astype('Int64').mask(hard.b)}).to_csv(chunksize=50)
    hard[['wild', 'f4', 'pos']].mul(np.array([float(f'1e{n % 40 - 20}') for n in range(len(hard))]), axis=0).astype(«'f4'¦'f8'»).to_csv()
    wrote(lambda path: hard.to_csv(path, encoding=«'utf-8-sig'¦'utf-8'», columns=['s', 'f'], header=['a', 'b,']))
"""


def expression(chance, kind, depth, leaves):
    """`leaves` has the expressions of each kind that the function is given."""
    if kind == "K":
        return chance.choice(TEMPLATES["K"])
    if depth <= 0 and kind in ("N", "S", "T", "C"):
        return chance.choice(leaves.get(kind) or CONSTANTS[kind])
    fitting = [each for each in TEMPLATES[kind] if set(re.findall("{([NST])}", each)) <= {*leaves, kind}]
    if depth <= 0:
        fitting = [each for each in fitting if "{" + kind + "}" not in each]
    template = chance.choice(fitting or TEMPLATES[kind])

    def filled(found):
        return expression(chance, found[1], depth - chance.choice([1, 1, 2]), leaves)

    return re.sub("{([A-Z])}", filled, template).replace("{{", "{").replace("}}", "}")


def of_values(chance):
    kind = chance.choice("NNSST")
    body = expression(chance, chance.choice("NBS"), chance.randint(1, 3), {kind: ["x"]})
    return f"hard.{chance.choice(COLUMNS[kind])}.{chance.choice(['apply', 'map'])}(lambda x: {body})"


def of_rows(chance):
    frame, columns = chance.choice(
        [("hard", COLUMNS)] * 3 + [("hard[['f', 'n', 'pos']]", {"N": ["f", "n", "pos"]})]
    )
    leaves = {kind: [f"row['{chance.choice(labels)}']" for _ in "ab"] for kind, labels in columns.items()}
    return f"{frame}.apply(lambda row: {expression(chance, chance.choice('NBS'), chance.randint(1, 3), leaves)}, axis=1)"


def of_groups(chance):
    method, kind = chance.choice(
        [("agg", "A"), ("apply", "A"), ("transform", "A"), ("transform", "C"), ("apply", "C")]
    )
    body = expression(chance, kind, chance.randint(1, 2), {"C": ["x"]})
    column = chance.choice("f f pos pos wild f4 n n n1 big b".split())
    return f"hard.groupby({chance.choice(KEYS)})['{column}'].{method}(lambda x: {body})"


def cases(seed, count):
    chance = random.Random(seed)
    return [chance.choice([of_values, of_values, of_rows, of_groups])(chance) for _ in range(count)]
