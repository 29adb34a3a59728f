use duocthu_core::vocabulary::Section::{self, *};

use super::{outline, read};
use crate::Remark;

const FIRST: &str = "#### **ALFAMYCIN**\n\nTên chung quốc tế: Alfamycin.\n\n# Dạng thuốc và hàm lượng\n\nViên.\n\n\
    # Chỉ định\n\nHo.\n\n# Liều lượng và cách dùng\n\n1 mg.\n\n# Tên thương mại\n\nAlfa.\n\n";

fn sections(body: &str) -> Vec<(Section, String)> {
    outline(&format!("# ALFAMYCIN\n\n{body}")).remove(0).1
}

fn titles(text: &str) -> Vec<String> {
    outline(text).into_iter().map(|(title, _)| title).collect()
}

fn owned<const N: usize>(pairs: [(Section, &str); N]) -> Vec<(Section, String)> {
    pairs.map(|(section, text)| (section, text.to_owned())).into()
}

#[test]
fn a_heading_is_found_however_it_is_set() {
    for heading in [
        "#### Chống chỉ đinh\n\n",
        "**Chống chỉ định**\n\n",
        "Chống chỉ định\n",
        "**Chống chỉ định:** ",
        "## 5. CHỐNG CHỈ ĐỊNH\n",
        "Chống chỉ định: ",
        "# Chông chi địmh\n\n",
        "__Chống chỉ định__ ",
        "Chống chỉ định ",
        "<b>Chống chỉ định</b> ",
    ] {
        let found = sections(&format!("# Chỉ định\n\nHo.\n\n{heading}Hen.\n\n# Thận trọng\n\nGià."));
        assert_eq!(
            found,
            owned([(Indications, "Ho."), (Contraindications, "Hen."), (Precautions, "Già.")]),
            "{heading}"
        );
    }
}

#[test]
fn headings_run_into_one_line_are_parted() {
    let expected = owned([(Atc, "X01."), (Class, "Giảm ho."), (Forms, "Viên 5 mg.")]);
    assert_eq!(sections("**Mã ATC:** X01. **Loại thuốc:** Giảm ho. **Dạng thuốc và hàm lượng** Viên 5 mg."), expected);
    assert_eq!(sections("Mã ATC: X01. Loại thuốc: Giảm ho. Dạng thuốc và hàm lượng Viên 5 mg."), expected);
}

#[test]
fn a_label_or_a_pointer_does_not_open_a_section() {
    let found = sections(
        "# Chống chỉ định\n\nHen, xem mục **Thận trọng**.\n\nLiều lượng và cách dùng: Xem dưới.\n\n# Thận trọng\n\nGià.\n\n\
         # Liều lượng và cách dùng\n\n1 mg.\n\n# Tương tác thuốc\n\n## Chống chỉ định\n\nRượu.\n\n*Thận trọng:* Sữa.",
    );
    let found: Vec<Section> = found.into_iter().map(|(section, _)| section).collect();
    assert_eq!(
        found,
        [Contraindications, Contraindications, Precautions, Dosage, Interactions, Interactions, Interactions]
    );
}

#[test]
fn a_shortened_heading_counts_only_when_the_full_one_is_absent() {
    assert_eq!(sections("# Chỉ định\n\nHo.\n\n# Liều dùng\n\n1 mg."), owned([(Indications, "Ho."), (Dosage, "1 mg.")]));
    let found = sections("# Liều lượng và cách dùng\n\n# Liều dùng\n\n1 mg.");
    assert_eq!(found, owned([(Dosage, "Liều dùng"), (Dosage, "1 mg.")]));
}

#[test]
fn a_joint_heading_serves_both_its_sections() {
    let found = sections("# Thời kỳ mang thai và cho con bú\n\nTránh dùng.");
    assert_eq!(found, owned([(Pregnancy, "Tránh dùng."), (Breastfeeding, "Tránh dùng.")]));
}

#[test]
fn a_title_is_found_however_it_is_set() {
    for title in [
        "# **BETAZOL (Gamma)**\n\n",
        "BETAZOL (Gamma)\n",
        "**BETAZOL**\n\n**(Gamma)**\n\n",
        "Beta. **BETAZOL (Gamma)**\n\n",
        "# **BETAZOL (Gamma)** ",
        "# BETAZOL (Gamma)\n\nSót lại từ cột trước.\n\n",
    ] {
        let text = format!("{FIRST}{title}**Tên chung quốc tế:** Betazole.\n\n# Chỉ định\n\nSốt.");
        assert_eq!(titles(&text), ["ALFAMYCIN", "BETAZOL (Gamma)"], "{title}");
        assert_eq!(outline(&text)[1].1, owned([(Inn, "Betazole."), (Indications, "Sốt.")]), "{title}");
    }
}

#[test]
fn a_title_needs_no_international_name_under_it() {
    assert_eq!(titles(&format!("{FIRST}# BETAZOL\n\nMã ATC: X02.")), ["ALFAMYCIN", "BETAZOL"]);
    assert_eq!(titles(&format!("{FIRST}# Betazol\n\n## Chỉ định\n\nSốt.")), ["ALFAMYCIN", "Betazol"]);
}

#[test]
fn a_monograph_that_lost_its_title_never_joins_the_one_before() {
    let text = format!("{FIRST}**Tên chung quốc tế:** Betazole.\n\n# Liều lượng và cách dùng\n\n9 mg.");
    assert_eq!(titles(&text), ["ALFAMYCIN", "BETAZOLE"]);
    assert_eq!(read(&text).notes[0].remark, Remark::LostTitle("BETAZOLE".to_owned()));

    let text = format!("{FIRST}# Dạng thuốc và hàm lượng\n\nỐng.\n\n# Liều lượng và cách dùng\n\n9 mg.");
    assert_eq!(outline(&text), outline(FIRST));
    assert!(read(&text).notes.iter().any(|note| matches!(note.remark, Remark::Outside { paragraphs: 4, .. })));
}

#[test]
fn members_of_a_group_keep_their_own_sections() {
    let text = "# CÁC THUỐC NHÓM ZOL\n\nTên chung quốc tế: Zoles.\n\n# Liều lượng và cách dùng\n\nUống tối.\n\n\
        # Tóm tắt khác biệt\n\n# ALFAZOL\n\n# Liều lượng và cách dùng\n\n1 mg.\n\n# Tên thương mại\n\nAlfa.\n\n\
        #### **BETAZOL**\n\n# Liều lượng và cách dùng\n\n2 mg.\n\n# GAMMAZID\n\nTên chung quốc tế: Gammazide.";
    let monographs = read(text).monographs;
    let blocks: Vec<_> =
        monographs[0].blocks[1..].iter().map(|block| (block.member.as_deref(), block.text.as_str())).collect();
    assert_eq!(
        blocks,
        [(None, "Uống tối."), (Some("alfazol"), "1 mg."), (Some("alfazol"), "Alfa."), (Some("betazol"), "2 mg.")]
    );
    assert_eq!(monographs[1].title, "GAMMAZID");
}

#[test]
fn general_chapters_and_appendices_are_skipped_and_reported() {
    let text = format!(
        "<!-- page 1 -->Lời nói đầu.\n\n# KÊ ĐƠN\n\n# Thận trọng\n\nChung.\n\n# CÁC CHUYÊN LUẬN THUỐC\n\n{FIRST}\
         # PHỤ LỤC 3\n\n# BẢNG PHÂN LOẠI\n\n**Mã ATC**\n\nX01."
    );
    assert_eq!(outline(&text), outline(FIRST));
    assert_eq!(read(&text).notes.iter().filter(|note| note.remark.is_skip()).count(), 3);
}

#[test]
fn a_marked_heading_with_lower_case_text_on_its_line_opens_its_section_where_that_is_due() {
    let found = sections("# Chỉ định\n\nHo.\n\n# Chống chỉ định người bị hen.\n\n# Thận trọng\n\nGià.");
    assert_eq!(found, owned([(Indications, "Ho."), (Contraindications, "người bị hen."), (Precautions, "Già.")]));
    let found = sections("# Thận trọng\n\nGià.\n\n## Thận trọng khi lái xe\n\nNghỉ.");
    assert_eq!(found, owned([(Precautions, "Già."), (Precautions, "Thận trọng khi lái xe"), (Precautions, "Nghỉ.")]));
}
