function is_on = as_switch(value, name)
    is_on = isequal(value, true) || isequal(value, 'on');
    if ~is_on && ~isequal(value, false) && ~isequal(value, 'off')
        error('amsurrogate:option', 'option ''%s'' must be true or false', name);
    end
end
