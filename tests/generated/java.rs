//! Writes the Java side of the JNI interface, into the marked part of the class of each name.

use std::fs;

use itertools::Itertools;
use weir::jni::interface::{Enum, Form, Getter, Native, interface, version};

const START: &str = "// Generated from the Rust source by `make generated`.";
const END: &str = "// End of the generated code.";

#[test]
fn the_native_methods_and_constants_are_current() {
    let interface = interface();
    let mut code = format!("static final String VERSION = \"{}\";\n\n", version());
    for (name, value) in &interface.constants {
        code += &format!("static final int {name} = {value};\n");
    }
    code += "\n";
    code.extend(interface.natives.iter().map(native));
    assert_current("Native", &code);
}

#[test]
fn the_getters_are_current() {
    for &record in interface().records {
        // Java reads deliveries in place, by the offsets in `Native`.
        let Form::Record(name, _) = record else { unreachable!() };
        if name != "Delivery" {
            let getters = record.getters().map(|(word, one)| getter(word, one)).join("\n");
            let words = record.words();
            assert_current(name, &format!("static final int WORDS = {words};\n\n{getters}"));
        }
    }
}

#[test]
fn the_enums_are_current() {
    for of_core in interface().enums {
        assert_current(of_core.name, &constants(of_core));
    }
}

/// A nested type, such as `Notice.Kind`, has the second marked part of its file.
fn assert_current(class: &str, code: &str) {
    let (file, part) = class.split_once('.').map_or((class, 0), |(outer, _)| (outer, 1));
    let path = crate::root().join(format!("java-bindings/weir/src/main/java/io/weir/{file}.java"));
    // Two tests write to a file that has a nested type.
    static FILES: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _one_at_a_time = FILES.lock();
    let source = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path:?}: {error}"));
    let start = source.match_indices(START).nth(part).map(|(at, _)| at);
    let (before, rest) =
        source.split_at(start.unwrap_or_else(|| panic!("{class} lacks `{START}`")));
    let after = &rest[rest.find(END).unwrap_or_else(|| panic!("{class} lacks `{END}`"))..];
    let indent = &before[before.trim_end_matches(' ').len()..];
    let indented = |line| format!("{indent}{line}").trim_end().to_owned();
    let code = code.lines().map(indented).join("\n");
    crate::assert_current(&path, &format!("{before}{START}\n{code}\n{indent}{after}"));
}

fn native(Native { name, arguments, result }: &Native) -> String {
    let java_type = |rust: &str| match rust {
        "()" => "void",
        "bool" => "boolean",
        "i32" | "u32" => "int",
        "i64" | "u64" | "SharedWords" | "Token" => "long",
        id if id.ends_with("Id") => "long",
        "Buffer" => "ByteBuffer",
        "Bytes" => "byte[]",
        "Longs" => "long[]",
        "Records" => "Object[]",
        "Text" => "String",
        _ => panic!("Java has no type for the {rust} of {name}"),
    };
    let argument = |(name, rust): &(&str, &str)| format!("{} {}", java_type(rust), camel(name));
    let arguments = arguments.iter().map(argument).join(", ");
    format!("static native {} {name}({arguments});\n", java_type(result))
}

fn getter(word: usize, Getter { name, doc, form }: &Getter) -> String {
    let access = if doc.is_empty() { "" } else { "public " };
    let index = if matches!(form, Form::Longs(_)) { "int index" } else { "" };
    let (doc, name, (result, value)) = (javadoc(doc), camel(name), read(*form, word));
    format!("{doc}{access}{result} {name}({index}) {{\n  return {value};\n}}\n")
}

/// The Java type of a field, and the expression that reads it.
fn read(form: Form, word: usize) -> (String, String) {
    let (java_type, value) = match form {
        Form::Long => ("long", format!("word({word})")),
        Form::Longs(_) => ("long", format!("word({word} + index)")),
        Form::Double => ("double", format!("Double.longBitsToDouble(word({word}))")),
        Form::Flag => ("boolean", format!("word({word}) != 0")),
        Form::Text => ("String", format!("text({word})")),
        Form::Enum(name) => (name, format!("{name}.of(word({word}))")),
        Form::Record(name, _) => (name, format!("new {name}(from({word}))")),
        Form::Optional(present) => {
            let (inner, value) = read(*present, word + 1);
            let (class, of) = match present {
                Form::Long => ("OptionalLong", String::new()),
                _ => ("Optional", format!("<{inner}>")),
            };
            let value = format!("word({word}) == 0 ? {class}.empty() : {class}.of({value})");
            return (format!("{class}{of}"), value);
        }
    };
    (java_type.into(), value)
}

/// They stand in the order of their numbers, which the agent's metrics show.
fn constants(Enum { name, rows }: &Enum) -> String {
    let name = name.rsplit('.').next().unwrap();
    let rows = rows.iter().sorted().collect_vec();
    assert!(rows.iter().tuple_windows().all(|(a, b)| a.0 + 1 == b.0), "{name} skips a number");
    let constant = |&&(number, text, doc): &&(i64, &str, &[&str])| {
        format!("{}{}({number})", javadoc(doc), text.to_uppercase())
    };
    let constants = rows.iter().map(constant).join(",\n");
    format!(
        "{constants};

private static final {name}[] ALL = values();

final int number;

{name}(int number) {{
  this.number = number;
}}

static {name} of(long number) {{
  return ALL[(int) number - ALL[0].number];
}}"
    )
}

fn javadoc(lines: &[&str]) -> String {
    match lines {
        [] => String::new(),
        [line] => format!("/**{line} */\n"),
        _ => format!("/**\n *{}\n */\n", lines.join("\n *")),
    }
}

fn camel(snake: &str) -> String {
    let mut words = snake.split('_');
    let first = words.next().unwrap().to_owned();
    words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..])
}
