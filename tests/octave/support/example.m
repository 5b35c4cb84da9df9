function file = example(name)
    file = fullfile(getenv('AMS_EXAMPLES'), name);
end
