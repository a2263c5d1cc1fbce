% The lab as its template has it, with the semicolons that students forget.
args = argv(); data = dlmread(args{1}); randn('state', str2double(args{2})); slip = args{3};
x1 = data(:, 1)'; x2 = data(:, 2)'; T = data(:, 3)';
w1 = randn(1)
w2 = randn(1)
b = randn(1)
eta = 0.1;
e_total = 1; n = 0;
while e_total ~= 0 && n < 60
  n = n + 1
  for i = 1:length(T)
    v = x1(i)*w1 + x2(i)*w2 + b;
    if v > 0, y = 1; else, y = -1 + strcmp(slip, 'zero-one-outputs'); end
    e = T(i) - y;
    w1 = w1 + eta*e*x1(i);
    if strcmp(slip, 'wrong-input'), w2 = w2 + eta*e*x1(i); else, w2 = w2 + eta*e*x2(i); end
    b = b + eta*e;
  end
  e_total = sum(abs(T - (2*(x1*w1 + x2*w2 + b > 0) - 1)))
  fprintf('w1=%g  w2=%g  b=%g\n', w1, w2, b)
end
disp('Mokymas baigtas')
