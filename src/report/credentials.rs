//! Hides what looks like a credential in a line of source.

use lazy_regex::{regex, regex_replace_all};

use crate::support::urls;

pub fn hide(line: &str) -> String {
    let line = urls::redact(line);
    // A literal under a telling name, as in `password="…"`, `"api_key": "…"` or `getenv("TOKEN", "…")`.
    let named = regex!(
        r#"(?ix)
        ( (?: pass(?:word|wd|phrase) | (?:\b|_) (?:pwd?|pass|auth|sas) | secret | token | credentials? | authorization
            | (?:api|access|account|private|secret)[_-]?key (?:[_-]?id)? )
          (?: ["']?\]? \s* (?:=|:|:\s*str\s*=) | ["']\s*, ) \s* \(? (?:["'][^"']*["']\s*,\s*)?? [rbfu]{0,2} )
        (?: "(?:[^"\\]|\\.)+" | '(?:[^'\\]|\\.)+' )"#
    );
    let line = named.replace_all(&line, |found: &lazy_regex::Captures| {
        // With a comma, that is as likely a list of columns.
        let is_list = found[1].trim_end().ends_with(',') && found[1].chars().any(char::is_lowercase);
        if is_list { found[0].to_owned() } else { format!("{}\"****\"", &found[1]) }
    });
    let line = regex_replace_all!(
        r#"(?i)(auth\s*=\s*\w*\([^,()]*,\s*)("[^"]+"|'[^']+')"#,
        &line,
        |_, user, _| format!("{user}\"****\"")
    );
    // Within a connection string or a header.
    let line = regex_replace_all!(
        r#"(?i)(["'; ](?:password|pwd|accountkey)=|\bBearer )[^\s;"'{]*[^\s;"'{,)]([\s;"'])"#,
        &line,
        |_, name, end| format!("{name}****{end}")
    );
    // The issuers' own prefixes, and any long run of letters and digits.
    let token = regex!(
        r"\b(?:sk-|sk_live_|gh[opsu]_|github_pat_|glpat-|xox[a-z]-|hf_|eyJ)[\w.-]{12,}|[A-Za-z0-9+]{20,}"
    );
    let hidden = token.replace_all(&line, |found: &lazy_regex::Captures| {
        let has_digits = found[0].matches(|c: char| c.is_ascii_digit()).count() > 2;
        let is_key = has_digits || found[0].starts_with("AKIA") || found[0].contains(['-', '_', '.']);
        if is_key { "****".to_owned() } else { found[0].to_owned() }
    });
    hidden.into_owned()
}

#[test]
fn credentials_are_hidden_and_other_text_stays() {
    for line in [
        r#"pd.read_sql(q, connect(user="a", password="HUSH"))"#,
        "pd.read_csv(f, storage_options={'key': 'AKIAHUSHIOSFODNN7EXA', 'secret': 'a/HUSH'})",
        r#"API_KEY: str = "HUSH"; df.sum()"#,
        r#"os.environ["DB_PASS"] = 'HUSH'; read(os.getenv("MY_TOKEN", "HUSH"))"#,
        r#"pd.read_sql(q, "postgresql://me:HUSH@db.example/x")"#,
        r#"pd.read_sql(q, odbc("UID=me;PWD=HUSH;"))"#,
        r#"pd.read_json(get(u, auth=("me", "HUSH"), headers={"X": "Bearer HUSH"}).text)"#,
        r#"load("ghp_HUSHabcdefghijklmnop", "9f86d081884c7d65HUSH9a2feaa0")"#,
    ] {
        assert!(!hide(line).contains("HUSH"), "{}", hide(line));
    }
    for line in [
        r#"df.merge(other, on="key")[["token", "count"]].sort_values("passengers")"#,
        r#"HistGradientBoostingClassifier().fit(pd.read_csv("data/yellow_tripdata_2024-01.csv"), y)"#,
        r#"connect(host=h, password=secret, token_pattern="x")"#,
    ] {
        assert_eq!(hide(line), line);
    }
}
