select id
from {{ ref('new_customers') }}
left join {{ ref('scores') }} using (id)
where p_yes is null or p_yes not between 0 and 1
