% A student's perceptron in Octave. students.py describes the jobs that it reads.
1;

function show(form, w, b, epoch, x, e)
  switch form
    case 0
      disp([w b])
    case 1
      w
      b
    case 2
      e
      for j = 1:numel(w)
        eval(sprintf('w%d = w(j)', j));
      end
      b
    case 3
      fprintf('Iteracija %d: svoriai %s, b = %.4f\n', epoch, num2str(w), b);
    case 4
      disp(epoch)
      W = [b; w']
    case 5
      for value = [w b]
        disp(value)
      end
    case 6
      state = struct('epoch', epoch, 'w', w, 'b', b)
    case 7
      disp(['Epocha ' num2str(epoch) ', klaida ' num2str(e) ', W=' mat2str([w b], 6)])
    case 8
      x
      [w b]
      e
  end
end

table = load(argv(){1});
n = columns(table);
while ischar(line = fgetl(stdin))
  job = sscanf(line, '%f')';
  [form, when, step, sgn, zero, shuffle, divisor, slip, epochs, short, opens, eta] = ...
    num2cell(job(1:12)){:};
  w = job(13:11 + n); b = job(12 + n); order = job(13 + n:end) + 1;
  x = table(:, 1:end - 1) / divisor; t = sgn * table(:, end);
  if short, w = single(w); b = single(b); end
  if slip == 9, order(end) = []; elseif slip == 10, order(1) = []; end
  rand('state', numel(order));
  if opens, show(form, w, b, 0, x(1, :), 0); end
  for epoch = 1:epochs
    old_w = w; old_b = b; errors = 0; signed = 0;
    if shuffle, order = order(randperm(numel(order))); end
    for i = order
      if slip == 1, v = old_w * x(i, :)' + old_b; else, v = w * x(i, :)' + b * (slip ~= 8); end
      y = double(sign(v));
      if y == 0, y = zero - (zero == 0) * t(i); end
      if slip == 5, y = max(y, 0); end
      e = t(i) - y;
      if e ~= 0
        errors += 1; signed += e; change = e / step; inputs = x(i, :);
        if slip ~= 7, change *= eta; end
        if slip == 4, change = -change; end
        if slip == 6, inputs(2) = inputs(1); end
        w += change * inputs;
        if slip ~= 2 && slip ~= 3, b += change; end
      end
      if when == -1 || (when == 0 && e ~= 0), show(form, w, b, epoch, x(i, :), e); end
    end
    if slip == 3, b += eta * e / step; end
    if when > 0 && mod(epoch, when) == 0, show(form, w, b, epoch, x(i, :), e); end
    if errors == 0 || (slip == 11 && signed == 0)
      disp('Converged')
      break
    end
  end
  epoch
  disp('@@@')
end
