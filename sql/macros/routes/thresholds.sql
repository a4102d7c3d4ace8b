{#- Every size at which one route gives way to another. None changes a result. Times are DuckDB's, on two cores. -#}
{% macro thresholds() %}
    {%- set limit = {} -%}

    {#- Counting. A GROUP BY with few groups stays in the cache, and so do the sums of a few Gaussians. A
        row store pays for every scan. -#}
    {%- do limit.update(grouped_combinations=1000, gaussians_a_scan=10, gaussians_a_row_scan=200) -%}

    {#- The wide form has a term for every value and class, where the join reads only the counts. 80M terms
        took 35 s and 2.9 GB to work out, so it may have only so many, and so many more for each count. -#}
    {%- do limit.update(dense_terms=2000000, dense_terms_a_count=4) -%}

    {#- A column for each class is not worth planning for a few of their probabilities. -#}
    {%- do limit.update(unshown_classes=2000) -%}

    {#- Every segment gets a column for each class of the largest, and each count is tested against them all. -#}
    {%- do limit.update(ranked_classes=32) -%}

    {#- Planning more Gaussian terms than this, each written out, takes half a minute and gigabytes. -#}
    {%- do limit.update(parabolas=25000) -%}

    {#- Costs in microseconds, which say how many rows repay the planning of the wide form. -#}
    {%- do limit.update(planning_a_feature=3500, planning_a_parabola=100, spreading_a_term=0.5, starting_the_join=400000, reading_a_count=0.5, joining_a_term=0.15) -%}

    {#- Terms are written into the query until parsing them would outlast a join: by values of a feature,
        contrasts, all terms, and features times contrasts. -#}
    {%- do limit.update(inlined_values=4096, inlined_contrasts=32, inlined_terms=300000, inlined_columns=6000) -%}

    {#- Even steps that index a number's bin. A list in place is rebuilt for each batch of rows, so it is shorter. -#}
    {%- do limit.update(inlined_steps=128, joined_steps=1024) -%}

    {#- A join for each feature took 98 s at 500 features. Beyond these, cells are stacked for one join. -#}
    {%- do limit.update(joins=12) -%}

    {#- Insisting that the terms are hashed took 1,000 classes from 39 s to 22 s, and holds them in memory. -#}
    {%- do limit.update(pinned_contrasts=8, pinned_terms=10000000) -%}

    {#- Building each row's list for a dot product pays once a few Gaussians and classes share it. -#}
    {%- do limit.update(product_gaussians=4, product_classes=4) -%}

    {#- Reasons chosen within each row take columns for each rank, and for each feature and class. -#}
    {%- do limit.update(wide_ranks=20, wide_reason_columns=4000) -%}

    {#- A lazy result keeps a copy of the model, at about 130 bytes a count. Beyond these it is computed at once. -#}
    {%- do limit.update(copied_counts=200000) -%}

    {{ return(limit) }}
{% endmacro %}
