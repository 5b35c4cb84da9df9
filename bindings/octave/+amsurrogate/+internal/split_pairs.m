function [names, values] = split_pairs(pairs)
    % The names, as the library spells them, and the values of name-value pairs.
    names = pairs(1:2:end);
    values = pairs(2:2:end);
    for i = 1:numel(names)
        name = amsurrogate.internal.as_text(names{i}, sprintf('the name of option %d', i));
        names{i} = strrep(lower(name), '-', '_');
        if any(strcmp(names{i}, names(1:i - 1)))
            error('amsurrogate:option', 'option ''%s'' is given twice; give it once', name);
        elseif i > numel(values)
            error('amsurrogate:option', ...
                  'option ''%s'' has no value; options come in pairs, as in ''seed'', 1', name);
        end
    end
end
