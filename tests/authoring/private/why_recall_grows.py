from cflesson.checking.written import WrittenExercise

exercise = WrittenExercise(
    name="why_recall_grows",
    title="Longer lists",
    prompt=r"Recall is $\frac{|L \cap R_n|}{|L|}$. Why can it never fall as $n$ grows?",
    model_answer="A longer list keeps every earlier hit, and the denominator stays the same.",
    guide=["The numerator cannot fall.", "The denominator does not depend on $n$."],
)
