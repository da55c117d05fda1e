<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{% set kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships" %}
<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Id="styles" Target="styles.xml" Type="{{ kinds }}/styles"/>
<Relationship Id="settings" Target="settings.xml" Type="{{ kinds }}/settings"/>
<Relationship Id="pageNumber" Target="page-number.xml" Type="{{ kinds }}/{{ 'header' if double_spaced else 'footer' }}"/>
{% for name in pictures %}
<Relationship Id="image{{ serials[name] }}" Target="media/{{ name }}.png" Type="{{ kinds }}/image"/>
{% endfor %}
</Relationships>
