//! The comparison of three ways to load. Its times are not judged here.

use crate::support::*;

#[test]
fn each_way_has_a_line_with_its_turns_and_its_longest_turn() {
    let table = String::from_utf8(succeed(&mut example("slicing")).stdout).unwrap();
    let row = |line: &str| {
        let [.., turns, longest, "ms", total, "ms"] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            panic!("{table}")
        };
        let [longest, total] = [longest, total].map(|time| time.parse::<f64>().unwrap());
        assert!(longest > 0.0 && longest <= total + 0.1, "{table}");
        turns.parse::<u32>().unwrap()
    };
    assert_eq!(table.lines().skip(1).map(row).collect::<Vec<_>>(), [1, 8, 8], "{table}");
}

#[test]
fn a_file_that_is_missing_or_no_picture_is_named() {
    assert_refuses(example("slicing").arg("missing.jpg"), &["missing.jpg"]);
    assert_refuses(example("slicing").arg(concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml")), &["Cargo.toml"]);
}
