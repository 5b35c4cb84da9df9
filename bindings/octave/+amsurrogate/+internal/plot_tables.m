function figures = plot_tables(tables, name)
    % Plots one table in the current figure or, without a name, each in a new one.
    plots = struct('runs', @runs, 'curves', @curves, 'responses', @responses, ...
                   'out_of_fold', @out_of_fold, 'learning_curve', @learning_curve, ...
                   'importance', @importance, 'effects', @effects, 'predictions', @predictions, ...
                   'pareto', @pareto_front);
    names = fieldnames(plots)';
    offered = names(cellfun(@(each) has_rows(tables, each), names));
    if isempty(offered)
        error('amsurrogate:option', 'this result has none of the tables that have a plot: %s', ...
              strjoin(names, ', '));
    end
    if nargin > 1
        name = amsurrogate.internal.as_text(name, 'the name of the table');
        if ~any(strcmp(name, offered))
            error('amsurrogate:option', 'this result has no plot of ''%s''; it has %s', name, ...
                  strjoin(offered, ', '));
        end
        offered = {name};
    end
    figures = [];
    for i = 1:numel(offered)
        if nargin > 1
            clf();
        else
            figure('Name', offered{i});
        end
        draw = plots.(offered{i});
        draw(tables.(offered{i}), tables);
        figures = [figures, gcf()]; %#ok<AGROW>
    end
end

function yes = has_rows(tables, name)
    yes = isfield(tables, name);
    if yes
        [~, columns] = amsurrogate.internal.columns_of(tables.(name), name);
        yes = ~isempty(columns{1});
    end
end

function runs(sheet, ~)
    % Each pair of factors, which shows how well the runs cover the space.
    [names, columns] = amsurrogate.internal.columns_of(sheet, 'runs');
    is_factor = ~ismember(names, {'specimen', 'run'}) & ~cellfun(@is_blank, columns);
    names = names(is_factor);
    if numel(names) == 1
        names = [{'run'}, names];
    end
    pairs = nchoosek(1:min(numel(names), 6), 2);
    for i = 1:size(pairs, 1)
        [x, y] = names{pairs(i, :)};
        panel(i, size(pairs, 1), x, y, '');
        plot(positions(sheet.(x), 'X'), positions(sheet.(y), 'Y'), '.', 'MarkerSize', 12);
    end
end

function curves(points, ~)
    [specimens, index] = groups(points.specimen);
    panel(1, 1, 'strain (%)', 'stress (MPa)', '');
    for i = 1:numel(specimens)
        plot(points.strain_pct(index == i), points.stress_mpa(index == i));
    end
    key(specimens, 'southeast');
end

function responses(means, ~)
    if is_blank(means.sn)
        by_factor(means, means.level, means.mean, 'mean %s');
    else
        by_factor(means, means.level, means.sn, 'S/N of %s (dB)');
    end
end

function effects(means, ~)
    by_factor(means, means.value, means.prediction, '%s');
end

function by_factor(means, levels, heights, label)
    % A panel for each target, with the factors side by side, so that their slopes compare.
    [targets, target] = groups(means.target);
    [factors, factor] = groups(means.factor);
    for t = 1:numel(targets)
        subplot(numel(targets), 1, t);
        name_axes('', sprintf(label, targets{t}), '');
        for f = 1:numel(factors)
            rows = find(target == t & factor == f);
            [places, shown] = spread(levels(rows));
            places = f + 0.6 * (places - 0.5);
            plot(places, heights(rows), '.-');
            text(places(shown), heights(rows(shown)), plain(groups(levels(rows(shown)))), ...
                 'FontSize', 7, 'HorizontalAlignment', 'center', 'VerticalAlignment', 'bottom');
        end
        set(gca(), 'XTick', 1:numel(factors), 'XTickLabel', plain(factors), ...
            'XLim', [0.5, numel(factors) + 0.5], 'XGrid', 'off');
    end
end

function [places, shown] = spread(levels)
    % Where levels stand from 0 to 1, and which of them are named: of many numbers, the ends.
    places = levels;
    if iscell(levels)
        places = str2double(levels);
    end
    shown = (1:numel(places))';
    if any(isnan(places))
        places = shown;
    elseif numel(places) > 6
        shown = shown([1, end]);
    end
    places = (places - min(places)) / max(max(places) - min(places), realmin());
end

function out_of_fold(scored, ~)
    [targets, target] = groups(scored.target);
    [kinds, kind] = groups(scored.kind);
    for t = 1:numel(targets)
        panel(t, numel(targets), 'measured', 'predicted when left out', targets{t});
        for k = 1:numel(kinds)
            rows = target == t & kind == k & scored.repeat == 1 & scored.seed == 1;
            plot(scored.measured(rows), scored.predicted(rows), '.', 'MarkerSize', 10);
        end
        ends = padded([scored.measured(target == t); scored.predicted(target == t)]);
        plot(ends, ends, 'k-');
        axis([ends, ends]);
        key(kinds, 'northwest');
    end
end

function learning_curve(epochs, ~)
    panel(1, 1, 'epoch', 'loss', '');
    plot(epochs.epoch, epochs.train_loss);
    if ~is_blank(epochs.validation_loss)
        plot(epochs.epoch, epochs.validation_loss);
        key({'training', 'validation'}, 'northeast');
    end
end

function importance(shares, ~)
    [targets, target] = groups(shares.target);
    for t = 1:numel(targets)
        rows = flipud(find(target == t));
        subplot(numel(targets), 1, t);
        name_axes(['mean absolute SHAP value, in ' targets{t}], '', '');
        barh(positions(shares.factor(rows), 'Y'), shares.mean_abs_shap(rows));
        set(gca(), 'Position', get(gca(), 'Position') + [0.15, 0.03, -0.15, -0.03]); % for the names
    end
end

function predictions(rows, ~)
    names = amsurrogate.internal.columns_of(rows, 'predictions');
    targets = names(ismember(strcat(names, '_lo'), names));
    for t = 1:numel(targets)
        middle = rows.(targets{t});
        panel(t, numel(targets), 'row', targets{t}, '');
        errorbar((1:numel(middle))', middle, middle - rows.([targets{t} '_lo']), ...
                 rows.([targets{t} '_hi']) - middle, 'o');
        xlim([0, numel(middle) + 1]);
    end
end

function pareto_front(front, tables)
    % The first two objectives.
    [x, y] = tables.goals.target{1:2};
    panel(1, 1, x, y, '');
    plot(front.(x), front.(y), 'o');
    plot(tables.settings.(x)(1), tables.settings.(y)(1), '*');
    key({'Pareto front', 'best compromise'}, 'southoutside');
end

function panel(index, count, across, up, heading)
    wide = ceil(sqrt(count));
    subplot(ceil(count / wide), wide, index);
    name_axes(across, up, heading);
end

function name_axes(across, up, heading)
    hold('on');
    grid('on');
    xlabel(plain(across));
    ylabel(plain(up));
    title(plain(heading));
end

function key(names, location)
    if numel(names) <= 12
        legend(plain(names), 'Location', location);
    end
end

function names = plain(names)
    % TeX would read the _ of a name as a subscript, and not every toolkit can turn TeX off.
    names = strrep(names, '_', ' ');
end

function places = positions(values, direction)
    % Numbers stand where they are. Labels stand in order, and name the ticks of the axis.
    places = values;
    if iscell(values)
        places = str2double(values);
        if any(isnan(places))
            [labels, places] = groups(values);
            set(gca(), [direction 'Tick'], 1:numel(labels), [direction 'TickLabel'], ...
                plain(labels), [direction 'Lim'], [0.5, numel(labels) + 0.5]);
        end
    end
end

function [labels, index] = groups(values)
    % The distinct values in order of appearance, and which one each row has.
    if ~iscell(values)
        values = arrayfun(@amsurrogate.internal.as_label, values, 'UniformOutput', false);
    end
    labels = unique(values, 'stable');
    [~, index] = ismember(values, labels);
end

function ends = padded(values)
    ends = [min(values), max(values)];
    ends = ends + [-1, 1] * max(0.05 * diff(ends), 1e-6 * max([abs(ends), 1]));
end

function yes = is_blank(column)
    yes = isnumeric(column) && all(isnan(column));
end
