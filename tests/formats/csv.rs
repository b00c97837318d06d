//! CSV and TSV, as people save them.

use snout_assets::Plain;
use snout_assets::data::{CsvOptions, DataFile, Format};
use snout_sim::Rng;

use crate::*;

const NUMBERS: &str = "numbers = { 'price' }";

#[test]
fn every_way_of_saving_a_table_gives_the_same_rows() {
    let forms = [
        "name,price\napple,1.5\npear,1200",
        "\u{feff}name,price\r\napple,1.5\r\npear,1200\r\n\r\n",
        "name,price\rapple,1.5\rpear,1200\r",
        "name;price\napple;1,5\npear;1.200\n",
        "name\tprice\napple\t1,5\npear\t1\u{a0}200\n",
        "sep=|\nname|price\napple|1.5\npear|1200\n",
        "\"name\",\"price\"\n\"apple\",\"1,5\"\n\"pear\",\"1200\"",
        "name , price\napple, 1.50\n \"pear\" , \"$1,200.00\" \n",
        "\n,,\nname,price,\napple,1.5,\n,,\n\npear,1.2E+3,\n",
        ",,name,price\n,,apple,1.5\n,,pear,1200\n",
        "Prices\nname,price\napple,1.5\npear,1200\n",
        "Prices, 2024\nname;price\napple;1,5\npear;1200\n",
        "Prices;\nin euros;\n;\nname;price\napple;1,50 €\npear;1.200,00 €\n",
    ];
    for text in forms {
        assert_eq!(load("a.csv", text, NUMBERS), "{{name='apple' price=1.5} {name='pear' price=1200}}", "{text:?}");
    }
}

#[test]
fn cells_stay_as_they_were_typed() {
    let cases = [
        ("id,line\r\n007,\" a,\r\n\"\"b\"\"\"\r\n", "{{id='007' line=' a,\n\"b\"'}}"),
        (
            "id\tline\n1\t\"Run!\" she said\n2\t6\" nail\n",
            "{{id='1' line='\"Run!\" she said'} {id='2' line='6\" nail'}}",
        ),
        ("id,tags\n1,a;b\n2\n", "{{id='1' tags='a;b'} {id='2' tags=''}}"),
        ("line\nYes; no\n\"a, b\"\nEnd", "{{line='Yes; no'} {line='a, b'} {line='End'}}"),
        (",en,fr\nyes,Yes,Oui", "{{='yes' en='Yes' fr='Oui'}}"),
        ("By:,me,\n,,\na,b,c\nx,y,z", "{{a='x' b='y' c='z'}}"),
        ("e\u{301}\nx", "{{é='x'}}"),
        ("a,b\n", "{}"),
    ];
    cases.iter().for_each(|(text, rows)| assert_eq!(load("a.tsv", text, ""), *rows, "{text:?}"));
}

#[test]
fn numbers_are_read_as_a_spreadsheet_shows_them() {
    let text = "id\tprice\na\t−5\nb\t(2.5)\nc\t7%\nd\t\ne\t.5\nf\t1'000\ng\t12,34,567\nh\t1,234";
    let prices = "{{id='a' price=-5} {id='b' price=-2.5} {id='c' price=0.07} {id='d'} {id='e' price=0.5} \
        {id='f' price=1000} {id='g' price=1234567} {id='h' price=1234}}";
    assert_eq!(load("a.tsv", text, NUMBERS), prices);
    assert_eq!(load("a.csv", "price\n1.234", NUMBERS), "{{price=1.234}}");
}

#[test]
fn what_is_in_doubt_names_its_row_and_the_option_that_settles_it() {
    let cases = [
        (
            "a;price\nx;1.234",
            "2: row 2: column \"price\": \"1.234\" could have",
            "decimal = ','",
            "{{a='x' price=1234}}",
        ),
        (
            "a,price\nx,\"1,234\"",
            "2: row 2: column \"price\": \"1,234\" could",
            "decimal = ','",
            "{{a='x' price=1.234}}",
        ),
        ("price;a,b\n1;2,3", "1: either \",\" or \";\" could separate", "separator = ';'", "{{a,b='2,3' price=1}}"),
        ("price\n1,5\n2,5", "2: row 2: this may be the header", "separator = ';'", "{{price=1.5} {price=2.5}}"),
        ("Title\nprice,1\n2,3", "2: row 2: this may be the header", "header = 2", "{{1='3' price=2}}"),
        ("By,me\nprice,a,b\n1,2,3", "1: row 1: unknown column \"price\"", "header = 2", "{{a='2' b='3' price=1}}"),
    ];
    for (text, reason, option, rows) in cases {
        let error = load("a.csv", text, NUMBERS);
        assert!(error.starts_with(&format!("assets/a.csv:{reason}")), "{error}");
        assert_eq!(load("a.csv", text, &format!("{NUMBERS}, {option}")), rows);
    }
}

#[test]
fn mistakes_name_the_line_and_the_row() {
    let cases = [
        ("a,price\n\"x\ny\",1\nz,cheap", "4: row 3: column \"price\": \"cheap\" is not a number"),
        ("a,price\nx,1\ny,1,5", "3: row 3: \"5\" is under no name of row 1"),
        ("a,price\n\"x,1\ny,2", "2: row 2: the quote that opens \"x,1 is not closed"),
        ("a,price\n\"x,1\n\"y\",2", "2: row 2: the quote that opens \"x,1 is not closed"),
        ("price,a\n1,\"cut sho", "2: row 2: the quote that opens"),
        ("price,price\n1,2", "1: row 1: two columns are named \"price\""),
        ("a,Price\nx,1", "1: row 1: unknown column \"price\"; did you mean \"Price\"?"),
        ("price\nNaN", "2: row 2: column \"price\": \"NaN\" is not a number"),
        ("price\n1.2.3", "2: row 2: column \"price\": \"1.2.3\" is not a number"),
        ("", "1: row 1 should name the columns"),
    ];
    for (text, reason) in cases {
        let error = load("a.csv", text, NUMBERS);
        assert!(error.starts_with(&format!("assets/a.csv:{reason}")), "{error}");
    }
}

#[test]
fn random_tables_are_read_as_they_were_written() {
    let mut rng = Rng::with_seed(3);
    let mut doubted = 0;
    for _ in 0..3000 {
        let separator = rng.choice([",", ";", "\t"]).unwrap();
        let (width, pieces) = (rng.usize(2..5), ["a", "é", "1", ",", ";", "\t", "\"", "\n", " "]);
        let mut cell = || format!("x{}y", (0..rng.usize(..4)).map(|_| rng.choice(pieces).unwrap()).collect::<String>());
        let cells: Vec<String> = (0..width * 3).map(|_| cell()).collect();
        let needs_quotes = |cell: &str| cell.contains(separator) || cell.contains(['"', '\n']);
        let saved = |cell: &String| {
            if needs_quotes(cell) { format!("\"{}\"", cell.replace('"', "\"\"")) } else { cell.clone() }
        };
        let header = &["a", "b", "c", "d"].map(String::from)[..width];
        let rows = [header].into_iter().chain(cells.chunks(width));
        let mut text: String = rows.map(|row| Vec::from_iter(row.iter().map(saved)).join(separator) + "\n").collect();
        text.insert_str(0, ["", "Title\n", &format!("Title{}\n\n", separator.repeat(width - 1))][rng.usize(..3)]);
        let file = DataFile::new("a.csv".to_owned(), text.clone());
        let Ok(Plain::Rows(read)) = file.parse(Format::Csv, &CsvOptions::default()) else {
            doubted += 1;
            continue;
        };
        let texts = read.cells.iter().map(|cell| if let Plain::Text(text) = cell { &**text } else { "" });
        assert!(read.keys == header && texts.eq(&cells), "{text:?}");
    }
    assert_eq!(doubted, 0);
}
