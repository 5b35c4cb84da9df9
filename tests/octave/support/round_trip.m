function data = round_trip(columns)
    % What the library makes of some columns.
    amsurrogate.write(columns, 'trip.csv');
    data = amsurrogate.read('trip.csv', 'header', 1);
end
