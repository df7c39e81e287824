//! Extensions as the patterns that Linux's file dialogs take.

/// Matches in either case, since cameras write `.JPG`. A sign that has a meaning in a pattern matches any one character.
pub(super) fn pattern(extension: &str) -> String {
    if extension == "*" {
        return "*".into();
    }
    let mut pattern = String::from("*.");
    for character in extension.chars() {
        match character {
            'a'..='z' | 'A'..='Z' => {
                pattern.extend(['[', character.to_ascii_lowercase(), character.to_ascii_uppercase(), ']']);
            }
            '*' | '[' | ']' | '\\' | '|' | ' ' => pattern.push('?'),
            _ => pattern.push(character),
        }
    }
    pattern
}
