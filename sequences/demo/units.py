"""Four short lessons on ratio. None leans on another, so they can be taught in any order."""

PICTURES = r"""
A **ratio** compares amounts. If a drink is 2 parts juice to 3 parts water, we write $2 : 3$.

Draw one box for each part, and make all the boxes the same size.

Juice: ■ ■

Water: □ □ □

### Worked example

How much juice is in 750 ml of the drink?

1. Count the boxes: $2 + 3 = 5$.
2. Find one box: $750 \div 5 = 150$ ml.
3. The juice fills two boxes: $2 \times 150 = 300$ ml.

**Watch out.** The juice is $\frac{2}{5}$ of the drink, not $\frac{2}{3}$. The boxes show why.

### Your turn

Draw the boxes first.

1. Share £48 in the ratio $1 : 3$.
2. A team's wins and losses are in the ratio $5 : 2$. It has won 15 games. How many has it lost?
3. Two ribbons' lengths are in the ratio $7 : 4$. One is 18 cm longer. How long is the shorter one?

*Answers: £12 and £36; 6 games; 24 cm.*
"""

TABLES = r"""
Two amounts are **in proportion** if doubling one always doubles the other.

In a ratio table you may multiply or divide a whole column by any number except zero.

### Worked example

Pancakes for 6 people take 240 g of flour. How much do you need for 15 people?

| People | 6 | 3 | 15 |
|---|---|---|---|
| Flour (g) | 240 | 120 | 600 |

Halve the first column to reach 3 people, then multiply by 5. You need 600 g.

**Watch out.** Adding 9 people does not mean adding 9 g. Always multiply or divide.

### Your turn

1. 4 tickets cost £26. What do 10 tickets cost?
2. A printer prints 45 pages in 3 minutes. How long does it take for 120 pages?
3. Green paint is 6 tins of blue to 10 of yellow. How much blue goes with 25 tins of yellow?

*Answers: £65; 8 minutes; 15 tins.*
"""

ONE_FIRST = r"""
When the numbers are awkward, **find the value of one**, and then multiply. This is called the unitary method.

### Worked example

7 notebooks cost £8.40. What do 12 cost?

1. One notebook: $8.40 \div 7 = 1.20$, so £1.20.
2. Twelve notebooks: $12 \times 1.20 = 14.40$, so £14.40.

The same rule gives the cost $C$, in pounds, of any number $n$ of notebooks:

$$C = 1.2n$$

**Watch out.** Say what your "one" is. Pounds per notebook and notebooks per pound are different numbers.

### Your turn

1. 9 identical coins weigh 72 g. What do 14 weigh?
2. A tap fills 35 litres in 5 minutes. Write a rule for the litres $L$ after $t$ minutes.
3. One candle burns for 3 hours. Why do four, lit together, not burn for 12?

*Answers: 112 g; $L = 7t$; they burn at the same time, so the hours are not in proportion to the candles.*
"""

REAL_LIFE = r"""
Shops and maps both ask you to **compare like with like**. Change to the same unit before you do anything else.

### Worked example

Rice costs 90p for 500 g, or £3.20 for 2 kg. Which is the better buy?

1. Use the same unit: 2 kg is 2000 g.
2. Use the same amount: four small bags make 2000 g, and cost £3.60.
3. The large bag saves 40p.

**Watch out.** The larger pack is not always the better buy. Check every time.

### Your turn

1. Which is the better buy: 6 eggs for £1.50, or 15 for £3.90?
2. On a map, 4 cm stands for 1 km. A path on it is 14 cm long. How long is the real path?
3. Find two sizes of one food at home or in a shop. Which is the better buy, and by how much?

*Answers: the 6 eggs, at 25p each against 26p; 3.5 km; show your working to a partner.*
"""

UNITS = {
    "Ratio in pictures": PICTURES,
    "Ratio tables": TABLES,
    "Find one first": ONE_FIRST,
    "Best buys and maps": REAL_LIFE,
}
