function made = table_to_host(contents)
    % A table where the host has them, and otherwise a struct of columns.
    names = unique_names(contents.names);
    columns = contents.columns;
    for i = find(cellfun('isclass', columns, 'cell'))
        is_number = cellfun('isclass', columns{i}, 'double');
        columns{i}(is_number) = cellfun(@amsurrogate.internal.as_label, columns{i}(is_number), ...
                                        'UniformOutput', false);
    end
    if exist('istable') % of any sort: a file, or built in
        made = table(columns{:}, 'VariableNames', names);
    else
        made = struct();
        for i = 1:numel(names)
            made.(names{i}) = columns{i};
        end
    end
end

function names = unique_names(names)
    % A file may repeat a heading or leave one out, but a field or a variable may not.
    for i = 1:numel(names)
        name = names{i};
        if isempty(name) || any(strcmp(name, names(1:i - 1)))
            renamed = name;
            if isempty(name)
                renamed = sprintf('column_%d', i);
            end
            while any(strcmp(renamed, names))
                renamed = sprintf('%s_%d', renamed, i);
            end
            warning('amsurrogate:renamed_column', ...
                    'column %d, headed ''%s'', needs a name of its own, and is now ''%s''', ...
                    i, name, renamed);
            names{i} = renamed;
        end
    end
end
