function numbers = as_numbers(value, role)
    % Full doubles, from real numbers of any class.
    if ~isnumeric(value) && ~islogical(value)
        error('amsurrogate:data', '%s must be numbers, not %s', role, ...
              amsurrogate.internal.shape_of(value));
    elseif ~isreal(value)
        error('amsurrogate:data', '%s is complex; pass its real part or its magnitude', role);
    end
    numbers = full(double(value));
    if isinteger(value) && any(uint64(abs(value(:))) > uint64(flintmax()))
        error('amsurrogate:data', '%s holds an integer too large for a double; pass it as text', ...
              role);
    elseif isa(value, 'single')
        numbers = as_typed(value);
    end
end

function numbers = as_typed(singles)
    % single(0.1) stands for 0.1; merely widened, it would be a different level of a factor.
    numbers = double(singles);
    for digits = 8:-1:6
        rounded = sscanf(sprintf(sprintf('%%.%dg ', digits), singles), '%f');
        same = single(rounded(:)) == singles(:);
        numbers(same) = rounded(same);
    end
end
