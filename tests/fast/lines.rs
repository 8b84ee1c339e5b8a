//! The line breaker that all targets use.

use bindgen_multi::emit::common::lines::{Goes, Lists, Style};

const STACKED: Style = Style {
    width: 79,
    comment: "--",
    escapes: false,
    brackets: ["(", ")"],
    lists: Lists::Stacked,
    breaks: &[(" := ", Goes::Above), (" return ", Goes::Below), (" : ", Goes::Above)],
    closers: &[" is"],
    step: 2,
};
const FILLED: Style =
    Style { comment: "#", escapes: true, lists: Lists::Filled, breaks: &[], closers: &[], step: 4, ..STACKED };

fn laid_out(style: &Style, line: &str) -> Vec<String> {
    let mut out = String::new();
    style.write_line(&mut out, 3, line);
    out.lines().map(str::to_owned).collect()
}

#[test]
fn a_stacked_list_gets_a_line_for_each_item() {
    let line = "function Add_Node (Graph : Graph_T; Dependencies : Graph_Node_Array_T; \
                    Node_Params : Kernel_Node_Params) return Graph_Node_T is";
    let expected = [
        "   function Add_Node",
        "     (Graph : Graph_T;",
        "      Dependencies : Graph_Node_Array_T;",
        "      Node_Params : Kernel_Node_Params)",
        "     return Graph_Node_T",
        "   is",
    ];
    assert_eq!(laid_out(&STACKED, line), expected);
}

#[test]
fn a_packed_list_fills_the_lines_below_its_name() {
    let line = "function Add_Node (Graph : Graph_T; Dependencies : Graph_Node_Array_T; \
                    Node_Params : Kernel_Node_Params) return Graph_Node_T is";
    let expected = [
        "   function Add_Node",
        "     (Graph : Graph_T; Dependencies : Graph_Node_Array_T;",
        "      Node_Params : Kernel_Node_Params) return Graph_Node_T",
        "   is",
    ];
    assert_eq!(laid_out(&Style { lists: Lists::Packed, ..STACKED }, line), expected);
}

#[test]
fn a_filled_list_breaks_between_items_but_not_in_strings() {
    let text = format!("\"{}\\\", \"", "a, ".repeat(20));
    let expected = ["   f(first_argument,", &format!("     {text},"), "     g(x, y), last_argument)"];
    assert_eq!(laid_out(&FILLED, &format!("f(first_argument, {text}, g(x, y), last_argument)")), expected);
}

#[test]
fn a_long_name_is_broken_after_a_dot() {
    let [first, second] = ["A", "B"].map(|letter| letter.repeat(50));
    let expected = [format!("   {first}."), format!("     {second};")];
    assert_eq!(laid_out(&STACKED, &format!("{first}.{second};")), expected);
}

#[test]
fn a_statement_keeps_its_place_however_long_its_first_name() {
    let name = "A".repeat(75);
    assert!(laid_out(&STACKED, &format!("      {name} := 1;"))[0].starts_with(&format!("         {name}")));
}

#[test]
fn comments_are_measured_in_bytes() {
    let lines = laid_out(&STACKED, &format!("--  {} end", "é".repeat(100)));
    assert!(lines.iter().all(|line| line.len() <= STACKED.width && line.starts_with("   --  ")), "{lines:?}");
    assert_eq!(lines.concat().matches('é').count(), 100);
}
