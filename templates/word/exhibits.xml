{% from "word/text.xml" import caption, paragraph, runs with context %}

{# Widths are fiftieths of a per cent, and the layout is automatic, so that a table reflows. #}
{% macro panel(grid, rules) %}
{% set shares, rows = grid.shares(line_in_ems), grid.rows %}
{% set styles = {true: "TableText", false: "TableNumber"} %}
<w:tbl><w:tblPr><w:tblStyle w:val="RuledTable"/><w:tblW w:w="5000" w:type="pct"/><w:tblLayout w:type="autofit"/></w:tblPr>
<w:tblGrid>{% for share in shares %}<w:gridCol w:w="{{ (share * page.line)|round|int }}"/>{% endfor %}</w:tblGrid>
{% if grid.spanners %}
<w:tr><w:trPr><w:cantSplit/><w:tblHeader/></w:trPr>
{% for spanner, span in grid.spanners %}
{# On the paragraph, the rule stops short of the next spanner's. #}
<w:tc><w:tcPr><w:gridSpan w:val="{{ span }}"/><w:vAlign w:val="bottom"/></w:tcPr><w:p><w:pPr><w:pStyle w:val="TableSpanner"/><w:keepNext/>
{%- if spanner %}<w:pBdr><w:bottom w:val="single" w:sz="2"/></w:pBdr>{% endif %}</w:pPr>{{ runs(spanner) }}</w:p></w:tc>
{% endfor %}
</w:tr>
{% endif %}
<w:tr><w:trPr><w:cantSplit/><w:tblHeader/></w:trPr>
{% for column in grid.columns %}
<w:tc><w:tcPr><w:tcW w:w="{{ (5000 * shares[loop.index0])|round|int }}" w:type="pct"/><w:tcBorders><w:bottom w:val="single" w:sz="4"/></w:tcBorders><w:vAlign w:val="bottom"/></w:tcPr>
{{- paragraph(styles[column.is_text], runs(column.head), keep=true) }}</w:tc>
{% endfor %}
</w:tr>
{% for row in rows %}
{# A short table stays on one page. A long one only keeps its last rows with its note. #}
{% set keep, is_ruled = rows|length <= 25 or loop.revindex <= 3, loop.index0 in rules %}
<w:tr><w:trPr><w:cantSplit/></w:trPr>
{% for column in grid.columns %}
<w:tc><w:tcPr>{% if is_ruled %}<w:tcBorders><w:top w:val="single" w:sz="2"/></w:tcBorders>{% endif %}{% if not column.is_text %}<w:noWrap/>{% endif %}</w:tcPr>
{{- paragraph(styles[column.is_text], runs(row[loop.index0]), keep) }}</w:tc>
{% endfor %}
</w:tr>
{% endfor %}
</w:tbl>
{% endmacro %}

{% macro table(table) %}
{% set words = outline.caption(table) %}
{{ caption(table.name, words, is_above=true) }}
{% for grid in grids(table) %}
{{ panel(grid, table.rules) }}
{# Word would join two tables with no paragraph between them. #}
{{ paragraph("TableNote", runs(words.note)) if loop.last else paragraph("TableText", "") }}
{% endfor %}
{% endmacro %}

{% macro figure(figure) %}
{% set layout, serial = pictures[figure.name].layout, serials[figure.name] %}
{% set words, is_above = outline.caption(layout), document.convention.titles_above %}
{# A drawing counts 635 of its own units to the twip. #}
{% set size %}cx="{{ 635 * twips(layout.width) }}" cy="{{ 635 * twips(layout.height) }}"{% endset %}
{% set drawing -%}
<w:r><w:drawing><wp:inline><wp:extent {{ size }}/><wp:docPr id="{{ serial }}" name="{{ figure.name }}" descr="{{ figure.description }}"/>
<wp:cNvGraphicFramePr><a:graphicFrameLocks noChangeAspect="1"/></wp:cNvGraphicFramePr>
<a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/picture"><pic:pic>
<pic:nvPicPr><pic:cNvPr id="0" name="{{ figure.name }}.png"/><pic:cNvPicPr/></pic:nvPicPr>
<pic:blipFill><a:blip r:embed="image{{ serial }}"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>
<pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext {{ size }}/></a:xfrm><a:prstGeom prst="rect"/></pic:spPr>
</pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r>
{%- endset %}
{{ caption(figure.name, words, is_above) if is_above }}
{{ paragraph("Figure", drawing) }}
{{ paragraph("TableNote", runs(words.note)) if is_above else caption(figure.name, words, is_above) }}
{% endmacro %}
