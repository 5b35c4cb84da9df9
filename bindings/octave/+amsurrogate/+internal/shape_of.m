function words = shape_of(value)
    % For messages, as in "a 2x3 double".
    sizes = sprintf('%dx', size(value));
    words = sprintf('a %s %s', sizes(1:end - 1), class(value));
end
