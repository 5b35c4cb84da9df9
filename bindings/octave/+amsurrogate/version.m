function number = version()
    % The version of the library, as 'major.minor.patch'.
    %
    %   amsurrogate.version()
    number = amsurrogate_mex('version');
end
