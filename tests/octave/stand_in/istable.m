function yes = istable(value)
    yes = isa(value, 'table');
end
