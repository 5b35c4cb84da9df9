function made = table_from_host(source, role)
    % The library's copy of a struct of columns, or of a table. Only in a space, where each factor
    % lists its own levels, may the columns differ in length.
    [names, columns] = amsurrogate.internal.columns_of(source, role);
    for i = 1:numel(names)
        columns{i} = as_column(columns{i}, sprintf('column ''%s'' of %s', names{i}, role));
    end
    lengths = cellfun(@numel, columns);
    [rows, longest] = max(lengths);
    made = amsurrogate.internal.call('table_new');
    for i = 1:numel(names)
        if lengths(i) < rows && ~strcmp(role, 'space')
            error('amsurrogate:data', ['column ''%s'' of %s has %d rows, but ''%s'' has %d; ' ...
                  'fill gaps with NaN or '''''], names{i}, role, lengths(i), names{longest}, rows);
        end
        add_column(made, names{i}, columns{i}, rows - lengths(i));
    end
end

function add_column(made, name, column, gaps)
    if iscell(column)
        amsurrogate.internal.call('table_add_text', made, name, [column; repmat({''}, gaps, 1)]);
    else
        amsurrogate.internal.call('table_add_numbers', made, name, [column; NaN(gaps, 1)]);
    end
end

function column = as_column(value, role)
    % Doubles, or a cell array of text.
    if isstring(value) || isa(value, 'categorical')
        gaps = ismissing(value);
        value = cellstr(value);
        value(gaps) = {''};
    elseif ischar(value) && ismatrix(value)
        value = cellstr(value);
    end
    if ~iscell(value)
        column = amsurrogate.internal.as_vector(amsurrogate.internal.as_numbers(value, role), role);
        return
    end
    column = amsurrogate.internal.as_vector(value, role);
    is_label = cellfun('isclass', column, 'char') & cellfun('size', column, 1) == 1;
    for row = find(~is_label)'
        column{row} = cell_label(column{row}, sprintf('row %d of %s', row, role));
    end
end

function label = cell_label(value, role)
    if isempty(value)
        label = '';
    elseif isscalar(value) && (isnumeric(value) || islogical(value))
        label = amsurrogate.internal.as_label(amsurrogate.internal.as_numbers(value, role));
    else
        label = amsurrogate.internal.as_text(value, role);
    end
end
