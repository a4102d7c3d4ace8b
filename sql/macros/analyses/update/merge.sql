{#- One model from several. Each of `models` is a [relation, description]. The first of the
    oldest format gives the settings, and each feature's grid is the coarsest among them. -#}
{% macro merged(models, strict=true) %}
    {%- if not models %}{{ sqlnb.refuse('Give at least one model to merge, in a list.') }}{% endif -%}
    {%- set models = models | sort(attribute='1.settings.format') -%}
    {%- set first = models[0][1] -%}
    {%- set holders, selects, segments = [], [], [] -%}
    {%- for relation, about in models if about.is_tuned -%}
        {{ sqlnb.refuse("'" ~ about.name ~ "' is tuned, and its weights suit only its own rows. Merge untuned models, or tune one model on all the rows.") }}
    {%- endfor -%}
    {%- set shared = sqlnb.shared_settings(*models[0]) -%}
    {%- for relation, about in models -%}
        {%- set own = shared if loop.first else sqlnb.shared_settings(relation, about) -%}
        {#- In format 1 the default was an even 1, and such a model keeps its own. -#}
        {%- if first.settings.format == 1 and about.settings.smoothing == 'adaptive' %}{% do own.update(smoothing="'even'") %}{% endif -%}
        {%- for name in shared | list + own | list if shared.get(name) != own.get(name) -%}
            {{ sqlnb.refuse('The models differ in ' ~ name ~ ': ' ~ shared.get(name, 'none') ~ " in '" ~ first.name ~ "', and "
                ~ own.get(name, 'none') ~ " in '" ~ about.name ~ "'. Fit them with the same options and kinds.") }}
        {%- endfor -%}
        {%- do holders.append([relation, about.class_column]) -%}
    {%- endfor -%}
    {%- set type = sqlnb.common_type(holders, first.settings.label) -%}
    {%- set by = sqlnb.common_by(models | map('first') | list, models | map(attribute='1.by') | list) -%}
    {%- for relation, _ in models -%}
        {%- do selects.append(sqlnb.addends(relation, type) ~ (
            "\nwhere part <> 'setting' or value not like 'watermark%'" if loop.first
            else "\nwhere part in ('class', 'present', 'count', 'grid') or (part = 'setting' and value = 'grid_bits')"
        )) -%}
        {%- do segments.append(sqlnb.stored_segments(relation, first.by)) -%}
    {%- endfor -%}
    {{ return(sqlnb.assembled(sqlnb.unioned(selects), sqlnb.bins_needed(first.features), strict, by=by, segments=sqlnb.all_segments(segments, by))) }}
{% endmacro %}

{#- All that models must agree on, by the name that a message gives it. -#}
{% macro shared_settings(model, about) %}
    {%- set shared = {} -%}
    {%- for name in ('label', 'weight', 'segmented_by', 'alpha', 'token_alpha', 'smoothing', 'priors', 'missing', 'text_model', 'ngrams', 'min_count', 'tokeniser') -%}
        {%- set setting = about.settings.get(name) -%}
        {%- if setting is not none -%}
            {%- do shared.update({name: "'" ~ setting ~ "'" if setting is string else sqlnb.class_key(setting)}) -%}
        {%- endif -%}
    {%- endfor -%}
    {%- do shared.update({"the label's type": about.class_column.family}) -%}
    {%- for column in about.by %}{% do shared.update({"the type of '" ~ column.name ~ "'": column.family}) %}{% endfor -%}
    {%- if about.settings.priors == 'given' -%}
        {%- for row in run_query('select value, ' ~ sqlnb.as_text('number') ~ ' from ' ~ model ~ " where part = 'prior' order by value") -%}
            {%- do shared.update({"the prior of '" ~ row[0] ~ "'": row[1]}) -%}
        {%- endfor -%}
    {%- endif -%}
    {%- for feature in about.features -%}
        {%- set of_feature = " of '" ~ feature.name ~ "'" -%}
        {%- do shared.update({'the kind' ~ of_feature: feature.kind, 'the type' ~ of_feature: feature.family}) -%}
        {%- if feature.kind == 'binned' -%}
            {%- do shared.update({'the bins' ~ of_feature: 'learned' if feature.grid_bits else feature.bins[:-1] | map(attribute='upper') | list}) -%}
        {%- endif -%}
    {%- endfor -%}
    {{ return(shared) }}
{% endmacro %}
