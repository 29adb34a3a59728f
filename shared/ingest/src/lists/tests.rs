use super::*;

fn saved<T>(bytes: &[u8], read: fn(&Path) -> Result<T, ListError>) -> Result<T, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("list.csv");
    std::fs::write(&path, bytes).unwrap();
    read(&path).map_err(|error| error.fault.to_string())
}

#[test]
fn a_list_reads_the_same_however_an_office_saved_it() {
    let clean = saved(b"brand,generic\nZentol,paracetamol\n", read_brands).unwrap();
    assert_eq!((clean[0].brand.as_str(), clean[0].ingredients[0].as_str()), ("Zentol", "paracetamol"));
    let utf16 = "\u{feff}Tên thuốc\tHoạt chất\r\nZentol\tparacetamol\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    for bytes in [
        "\u{feff}DANH MỤC, 2026;;\r\n;;\r\nSTT;Hoạt chất;Biệt dược\r\n1; paracetamol ;Zentol\r\n;;\r\n".into(),
        "sep=;\n\"BRAND_NAME\";\"Hoa\u{323}t cha\u{302}\u{301}t\"\nZentol;paracetamol".into(),
        utf16.collect::<Vec<_>>(),
    ] {
        assert_eq!(saved(&bytes, read_brands).unwrap(), clean);
    }
}

#[test]
fn a_list_that_cannot_be_read_says_why() {
    for (bytes, cause) in [
        (&b"name,price\nZentol,5\n"[..], "`brand` or `biệt dược`"),
        (b"brand,generic\n", "no rows"),
        (b"brand,generic\n,paracetamol\n", "both a brand and an ingredient"),
        (b"brand,generic\nZ\xe9ntol,x\n", "CSV UTF-8"),
        (b"brand,generic\nZentol,paracetamol,cafein\n", "line 2 has more cells"),
        (b"brand,generic\n\"Zentol,paracetamol\nBrufa,ibuprofen\n", "line 2 is never closed"),
    ] {
        let error = saved(bytes, read_brands).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn interaction_rows_keep_their_numbers_and_their_title() {
    let text = "Danh mục của khoa\nSTT,Thuốc 1,Thuốc 2,Xử trí\n7,Aspirin,Ketorolac,\"Tránh,\nđổi thuốc\"\n";
    let list = saved(text.as_bytes(), read_interactions).unwrap();
    assert_eq!((list.title.as_str(), list.rows[0].number), ("Danh mục của khoa", 7));
    assert_eq!(list.rows[0].management, "Tránh, đổi thuốc");
    assert!(saved(b"drug 1,drug 2\nAspirin,\n", read_interactions).unwrap_err().contains("line 2"));
}

#[test]
fn ingredient_cells_give_every_ingredient_and_nothing_else() {
    for (cell, strength, names, strengths) in [
        ("Paracetamol", "500mg", "Paracetamol", "500mg"),
        ("Cafein 65mg, Paracetamol 0,5 g", "", "Cafein|Paracetamol", "65mg|0,5 g"),
        ("Vitamin B1 125mg Vitamin B6 (pyridoxin) 50mg", "", "Vitamin B1|Vitamin B6", "125mg|50mg"),
        ("Mỗi 5ml chứa: Loratadin 5mg", "", "Loratadin", ""),
        ("Iod (dưới dạng povidon iod 1g)", "", "povidon iod", ""),
        ("Naproxen natri 275mg tương đương naproxen 250mg", "", "Naproxen natri", "275mg"),
        ("Codein (dạng muối 10mg; Terpin 100mg", "", "Codein|Terpin", ""),
        ("30mg", "Ambroxol", "Ambroxol", "30mg"),
    ] {
        let read = ingredients::read(cell, strength);
        assert_eq!((read.0.join("|").as_str(), read.1.join("|").as_str()), (names, strengths), "{cell}");
    }
}

#[test]
fn a_no_break_space_in_a_thousand_keeps_the_strength_whole() {
    let rows = saved("brand,generic\nZentol,paracetamol 1\u{a0}000\u{a0}mg\n".as_bytes(), read_brands).unwrap();
    assert_eq!((rows[0].ingredients.concat(), rows[0].strengths.concat()), ("paracetamol".into(), "1 000 mg".into()));
}

#[test]
fn an_exports_comment_is_no_title() {
    let list = saved(b"# Exported: 2026-01-05\ndrug 1,drug 2\nAspirin,Ketorolac\n", read_interactions).unwrap();
    assert_eq!(list.title, "list");
}

#[test]
fn rows_under_a_merged_cell_are_reported() {
    let text = b"generic,brand\rparacetamol,Zentol\r,Zenfa\r,Zenga\r";
    let (rows, note) = saved(text, read_brands_noting).unwrap();
    assert_eq!((rows.len(), note.unwrap().remark), (1, Remark::HalfRows { rows: 2, line: 3 }));
}
